#pragma once

#include <cstdint>
#include <vector>

#include "models/accelerators/coprocessor/machine.hpp"
#include "models/accelerators/coprocessor/timing.hpp"
#include "models/accelerators/shell/core.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The instruction-set Saber coprocessor around COPMA. docs/designs/copma-coprocessor.md describes
/// it.
class Coprocessor : public Core {
 public:
  static constexpr const char* help = "The programmable Saber coprocessor around COPMA.";

  struct Config {
    std::uint32_t v = 64;

    void declare(Parameters& parameters);
  };

  explicit Coprocessor(const Config& config) : v_(config.v) {}

  [[nodiscard]] CoreDescription describe() const override;
  [[nodiscard]] pqvp_services services() const override;
  Process run(Job job) override;
  Process zeroize() override;
  [[nodiscard]] std::span<const std::uint32_t> counters() const override { return spent_.cycles; }
  void forget() override { program_.clear(); }

 private:
  /// Runs the program to its end, and adds its cycles to `spent_`.
  JobError run_program();

  std::uint32_t v_;
  std::vector<std::uint64_t> program_;
  coprocessor::Machine machine_;
  coprocessor::BlockCycles spent_;  ///< in this job
};

}  // namespace pqvp
