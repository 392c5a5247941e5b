#pragma once

#include "platforms/workloads/firmware_workload.hpp"
#include "platforms/workloads/given_rings.hpp"

namespace pqvp {

class Firmware final : public FirmwareWorkload {
 public:
  static constexpr const char* help = "Your own program, on the CPU; --elf FILE selects it.";

  void declare(Parameters& p) override;
  void fit(std::span<const DeviceSettings> devices) override { given_rings_.note(devices); }
  void check() override;
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t jobs() const override;
  /// Only the program knows what is right.
  [[nodiscard]] bool checked_something() const override { return false; }
  void report(Statistics& out, double simulated_seconds) const override;
  void warn(std::vector<std::string>& warnings) const override;

 private:
  std::string elf_;
  std::string input_;
  GivenRings given_rings_;
  std::optional<ElfImage> image_;
  const Platform* platform_ = nullptr;
};

}  // namespace pqvp
