#pragma once

#include <cstdint>
#include <string>

#include "models/accelerators/multiplier.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The x-net multiplier: the small operand rotates past n accumulators while the large one streams
/// in. docs/designs/xnet.md describes it.
class Xnet : public Multiplier {
 public:
  static constexpr const char* help =
      "The x-net multiplier for Kyber, ML-KEM, Saber, NTRU and NTRU Prime.";

  enum class Reduction : std::uint8_t { each_cycle, readout };

  struct Config {
    std::string ring = "saber";
    std::uint32_t alpha = 4;
    std::uint32_t beta = 1;
    std::uint32_t gamma = 1;
    Reduction reduction = Reduction::each_cycle;
    bool unified = false;
    bool without_saber = false;

    void declare(Parameters& parameters);
  };

  /// Throws an InputError if no such core exists.
  explicit Xnet(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  Process run(Job job) override;
  Process zeroize() override;

 private:
  Config config_;
};

}  // namespace pqvp
