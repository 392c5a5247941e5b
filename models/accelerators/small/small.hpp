#pragma once

#include <cstdint>
#include <string>

#include "models/accelerators/multiplier.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The SMALL multiplier: one u x u Toeplitz block a cycle, and u results after each row of blocks.
/// docs/designs/small.md describes it.
class Small : public Multiplier {
 public:
  static constexpr const char* help = "The SMALL multiplier for Saber and binary Ring-LWE.";

  struct Config {
    std::string ring = "saber";
    std::uint32_t u = 4;

    void declare(Parameters& parameters);
  };

  /// Throws an InputError if no such core exists.
  explicit Small(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  Process run(Job job) override;
  Process zeroize() override;

 private:
  std::uint32_t u_;
};

}  // namespace pqvp
