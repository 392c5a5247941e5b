#pragma once

#include <cstdint>
#include <string>

#include "models/accelerators/multiplier.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The COPMA multiplier: each large coefficient meets the small operand v coefficients at a time.
/// docs/designs/copma.md describes it.
class Copma : public Multiplier {
 public:
  static constexpr const char* help = "The COPMA multiplier for Saber.";

  struct Config {
    std::string ring = "saber";
    std::uint32_t v = 64;

    void declare(Parameters& parameters);
  };

  /// Throws an InputError if no such core exists.
  explicit Copma(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  Process run(Job job) override;
  Process zeroize() override;

 private:
  std::uint32_t v_;
};

}  // namespace pqvp
