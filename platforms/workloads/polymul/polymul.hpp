#pragma once

#include <optional>

#include "platforms/workloads/given_rings.hpp"
#include "platforms/workloads/polymul/operand_file.hpp"
#include "platforms/workloads/polymul/product_file.hpp"
#include "platforms/workloads/polymul/product_run.hpp"
#include "platforms/workloads/workload.hpp"

namespace pqvp {

class Polymul final : public Workload {
 public:
  static constexpr const char* help =
      "Small x large products on every multiplier at once, each checked against an independent "
      "product.";

  void declare(Parameters& p) override;
  void fit(std::span<const DeviceSettings> devices) override { given_rings_.note(devices); }
  void check() override;
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t progress() const override;
  [[nodiscard]] std::string pending() const override;
  void commit() override;
  void report(Statistics& out, double simulated_seconds) const override;
  void warn(std::vector<std::string>& warnings) const override;

 private:
  [[nodiscard]] std::vector<const PlacedBlock*> multipliers(const Platform& platform) const;
  [[nodiscard]] ProductRun::Plan plan(const PlacedBlock& multiplier, std::int64_t seed);

  [[nodiscard]] std::int64_t round() const {
    return accumulate_ * std::max<std::int64_t>(std::ssize(rings_), 1);
  }
  [[nodiscard]] double steady_job_ns() const;

  std::int64_t jobs_ = usual_jobs;
  std::int64_t accumulate_ = 1;
  std::string operands_ = "random";
  std::vector<std::string> rings_;
  std::string input_;
  std::string output_;
  std::string wait_ = "interrupt";
  std::string device_;
  std::string memory_;

  GivenRings given_rings_;
  std::vector<std::string> in_vain_;  ///< a warning for each setting that cannot act
  std::optional<OperandFile> input_file_;
  std::optional<ProductFile> output_file_;
  std::vector<std::unique_ptr<ProductRun>> runs_;
  std::size_t running_ = 0;
};

}  // namespace pqvp
