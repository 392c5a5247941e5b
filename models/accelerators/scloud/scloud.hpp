#pragma once

#include <cstdint>
#include <vector>

#include "models/accelerators/scloud/transfer.hpp"
#include "models/accelerators/shell/core.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The Scloud+ core: the whole KEM, at the level that each command names. docs/designs/scloud.md
/// describes it.
class Scloud : public Core {
 public:
  static constexpr const char* help = "The Scloud+ core: the whole KEM at all three levels.";

  struct Config {
    std::uint32_t multipliers = 1;

    void declare(Parameters& parameters);
  };

  explicit Scloud(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  [[nodiscard]] pqvp_services services() const override;
  Process run(Job job) override;
  Process zeroize() override;
  [[nodiscard]] std::span<const std::uint32_t> counters() const override { return events_; }

 private:
  std::uint32_t multipliers_;
  std::vector<scloud::Transfer> transfers_;  ///< by level, then by operation
  scloud::Events events_{};
};

}  // namespace pqvp
