#pragma once

#include "platforms/workloads/firmware_workload.hpp"
#include "platforms/workloads/given_rings.hpp"
#include "platforms/workloads/kem/baseline.hpp"
#include "platforms/workloads/kem/session.hpp"

namespace pqvp {

class Kem final : public FirmwareWorkload {
 public:
  static constexpr const char* help =
      "A whole KEM as firmware, on the platform's accelerators, with its cycles by activity.";

  void declare(Parameters& p) override;
  void fit(std::span<const DeviceSettings> devices, const std::string& configuration) override;
  void check() override;
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t jobs() const override { return session_ ? session_->jobs_done() : 0; }
  [[nodiscard]] std::string pending() const override { return session_->current(); }
  [[nodiscard]] bool checked_something() const override { return jobs_ != 0 && jobs() == jobs_; }
  void commit() override;
  [[nodiscard]] bool accelerators_take_turns() const override { return true; }
  void report(Statistics& out, double simulated_seconds) const override;
  void warn(std::vector<std::string>& warnings) const override;

 private:
  [[nodiscard]] std::vector<kem::Operation> operations() const;
  [[nodiscard]] kem::NativeScheme native() const;
  void check_operation() const;
  void find_settings_in_vain();
  void report_operations(Statistics& out) const;

  kem::Wishes wishes_;
  std::string operation_ = "all";
  std::int64_t jobs_ = 0;
  kem::Corruption corruption_ = kem::Corruption::none;
  std::string wait_ = "interrupt";
  bool measures_baseline_ = true;
  std::int64_t baseline_jobs_ = 0;
  std::string input_;

  std::string configuration_;
  GivenRings given_rings_;
  std::vector<std::string> in_vain_;  ///< a warning for each setting that cannot act
  kem::Places places_;
  std::vector<kem::Job> given_jobs_;
  std::optional<ElfImage> image_;
  std::unique_ptr<kem::Session> session_;
  kem::Baseline baseline_;
};

}  // namespace pqvp
