#pragma once

#include <cstdint>

#include "models/accelerators/shell/core.hpp"
#include "models/crypto/hash/sha3.h"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// Gives the answer to the command permute of the service `hash`. The job's input 0 and its output
/// must each be PQVP_STATE_BYTES long.
void permute_state(const Job& job);

/// The Keccak engine: a sponge that moves a 64-bit word, or runs `rounds` rounds, in each cycle.
/// docs/designs/keccak.md describes it.
class Keccak : public Core {
 public:
  static constexpr const char* help = "A Keccak engine for SHA3-256, SHA3-512 and SHAKE.";
  static constexpr std::uint32_t permutation_rounds = 24;

  struct Config {
    std::uint32_t rounds = 1;

    void declare(Parameters& parameters);
  };

  /// Throws an InputError if no such core exists.
  explicit Keccak(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  [[nodiscard]] pqvp_services services() const override {
    return {.hash = {.functions = PQVP_ALL_HASH_FUNCTIONS, .takes_parts = true, .permutes = true}};
  }
  Process run(Job job) override;
  Process zeroize() override;
  void forget() override { held_ = Held::nothing; }

 private:
  /// What the last job left for the next.
  enum class Held : std::uint8_t { nothing, message, shake };

  [[nodiscard]] JobError refusal(const Job& job) const;

  std::uint32_t rounds_;
  Held held_ = Held::nothing;
  pqvp_sponge sponge_{};
  std::uint32_t lanes_left_ = 0;  ///< of the block; at 0 the next word waits for a permutation
};

}  // namespace pqvp
