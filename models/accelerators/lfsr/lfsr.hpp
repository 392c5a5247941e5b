#pragma once

#include <cstdint>
#include <string>

#include "models/accelerators/multiplier.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The LFSR units for A * B + C with a binary B: the sum rotates once round a ring of n adders.
/// docs/designs/lfsr.md describes them.
class Lfsr : public Multiplier {
 public:
  static constexpr const char* help = "The LFSR units for A * B + C in binary Ring-LWE.";

  struct Config {
    std::string ring = "brlwe256";
    std::uint32_t architecture = 1;

    void declare(Parameters& parameters);
  };

  /// Throws an InputError if no such core exists.
  explicit Lfsr(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  Process run(Job job) override;
  Process zeroize() override;

 private:
  [[nodiscard]] bool parallel_in() const { return architecture_ == 1; }
  [[nodiscard]] Cycles load_cycles() const;

  std::uint32_t architecture_;
};

}  // namespace pqvp
