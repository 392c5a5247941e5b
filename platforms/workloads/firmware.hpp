#pragma once

#include "platforms/workloads/firmware_workload.hpp"

namespace pqvp {

class Firmware final : public FirmwareWorkload {
 public:
  static constexpr const char* help = "Your own program, on the CPU; --elf FILE selects it.";

  void declare(Parameters& p) override;
  void check() override;
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t jobs() const override;
  /// Only the program knows what is right.
  [[nodiscard]] bool checked_something() const override { return false; }
  void commit() override {}
  void report(Statistics& out, double simulated_seconds) const override;

 private:
  std::string elf_;
  std::string input_;
  std::optional<ElfImage> image_;
  const Platform* platform_ = nullptr;
};

}  // namespace pqvp
