#pragma once

#include "platforms/machine/firmware_run.hpp"
#include "platforms/workloads/shipped_firmware.hpp"
#include "platforms/workloads/workload.hpp"

namespace pqvp {

/// A workload whose work is done by a program on the CPU.
class FirmwareWorkload : public Workload {
 public:
  [[nodiscard]] std::int64_t progress() const override { return run_->progress(); }
  [[nodiscard]] std::string pending() const override { return run_->pending(); }
  [[nodiscard]] std::optional<FirmwareReport> conclude(
      std::optional<FailureReport>& failure) override {
    return run_->conclude(failure);
  }
  [[nodiscard]] bool runs_firmware() const final { return true; }
  void warn(std::vector<std::string>& warnings) const override { run_->warn(warnings); }

 protected:
  /// For `build`.
  void start(Platform& platform, ElfImage image, const std::string& file, Stopwatch& stopwatch,
             FirmwareRun::HostCall host_call = {}) {
    run_ = std::make_unique<FirmwareRun>("firmware", platform, std::move(image), file, options_,
                                         stopwatch, std::move(host_call));
  }

  [[nodiscard]] FirmwareOptions& options() { return options_; }
  /// Null before `start`.
  [[nodiscard]] FirmwareRun* run() const { return run_.get(); }

 private:
  FirmwareOptions options_;
  std::unique_ptr<FirmwareRun> run_;
};

/// One whose program comes with pqvp.
class ShippedWorkload : public FirmwareWorkload {
 public:
  [[nodiscard]] std::optional<FirmwareReport> conclude(
      std::optional<FailureReport>& failure) final {
    auto report = FirmwareWorkload::conclude(failure).value();
    report.data_bytes += firmware_->bytes_taken();
    if (const auto problem = firmware_->overflow(report.stack_bytes)) {
      failure = {Failure::firmware_failure, *problem};
    }
    return report;
  }
  void warn(std::vector<std::string>& warnings) const override {
    FirmwareWorkload::warn(warnings);
    firmware_->warn(warnings);
  }

 protected:
  void declare_firmware(Parameters& p) {
    placement_.declare(p);
    options().declare(p);
  }
  /// For `build`, before `start`.
  ShippedFirmware& place(const ShippedFirmware::Program& program, Platform& platform,
                         std::span<const PlacedBlock* const> blocks) {
    firmware_ = std::make_unique<ShippedFirmware>(program, placement_, platform, blocks);
    return *firmware_;
  }
  [[nodiscard]] const ShippedFirmware& firmware() const { return *firmware_; }

 private:
  Placement placement_;
  std::unique_ptr<ShippedFirmware> firmware_;
};

}  // namespace pqvp
