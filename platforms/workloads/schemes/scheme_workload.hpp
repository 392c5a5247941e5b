#pragma once

#include "platforms/workloads/firmware_workload.hpp"
#include "platforms/workloads/given_rings.hpp"
#include "platforms/workloads/schemes/session.hpp"

namespace pqvp {

/// Runs the schemes of one kind as firmware, on whatever services the platform offers.
class SchemeWorkload final : public ShippedWorkload {
 public:
  explicit SchemeWorkload(const pqvp_scheme_kind& kind) : kind_(kind) {}

  void declare(Parameters& p) override;
  void fit(std::span<const DeviceSettings> devices) override;
  void check() override;
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t jobs() const override { return session_ ? session_->jobs_done() : 0; }
  [[nodiscard]] std::int64_t progress() const override;
  [[nodiscard]] std::string pending() const override;
  [[nodiscard]] bool checked_something() const override { return jobs_ != 0 && jobs() == jobs_; }
  [[nodiscard]] bool accelerators_take_turns() const override { return true; }
  void report(Statistics& out, double simulated_seconds) const override;
  void warn(std::vector<std::string>& warnings) const override;

 private:
  /// The first and the last that the firmware runs in a job.
  [[nodiscard]] std::pair<schemes::Operation, schemes::Operation> operations() const;
  [[nodiscard]] schemes::NativeScheme native() const;
  [[nodiscard]] ShippedFirmware::Program program() const;
  void check_operation() const;
  void find_settings_in_vain();
  void read_input();

  const pqvp_scheme_kind& kind_;
  schemes::OffloadOptions asked_;
  std::string operation_ = "all";
  std::int64_t jobs_ = 0;
  schemes::Corruption corruption_ = schemes::Corruption::none;
  schemes::SigningOptions signing_;
  std::string wait_ = "interrupt";
  bool wants_baseline_ = true;
  std::int64_t baseline_jobs_ = 0;
  std::string input_;

  GivenRings given_rings_;
  std::vector<std::string> in_vain_;  ///< a warning for each setting that cannot act
  schemes::Offload offload_;
  std::vector<schemes::Job> given_jobs_;
  std::unique_ptr<schemes::Session> session_;
};

}  // namespace pqvp
