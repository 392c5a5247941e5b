#pragma once

#include <vector>

#include "models/accelerators/ntt/isa.hpp"
#include "models/accelerators/shell/core.hpp"
#include "models/crypto/hash/sha3.h"

namespace pqvp::ntt {

/// The stream unit: the ports, the byte RAM and the sponge, and the gearbox between their words and
/// polynomials. Its instructions come with their indices already added.
class StreamUnit {
 public:
  /// The cycle that begins each instruction, in which the byte RAM is first read.
  static constexpr Cycles setup{1};

  explicit StreamUnit(std::uint32_t lanes) : lanes_(lanes) {}

  void begin(const Job& job, std::uint32_t q);

  /// A move's cycles after the first. They do not depend on its data, which `move` then takes.
  std::vector<Step> steps_of_move(const Instruction& instruction);
  void move(const Instruction& instruction);
  /// Does any other instruction, on the polynomial that it names. Gives all its cycles.
  Cycles convert(const Instruction& instruction, Polynomial* polynomial);

  bool failed = false;  ///< some check has

 private:
  /// What a cycle does with the bits at the gearbox's front.
  enum class Use : std::uint8_t { keep, take, finish };

  std::uint64_t next_word(const Instruction& instruction);
  void put_word(const Instruction& instruction, std::uint64_t word);
  std::uint32_t next_field(const Instruction& instruction, std::uint32_t bits);
  template <typename Cycle>
  Cycles feed(const Instruction& instruction, std::uint32_t bits, Cycle cycle);
  Cycles decode(const Instruction& instruction, Polynomial& polynomial);
  Cycles encode(const Instruction& instruction, const Polynomial& polynomial);
  Cycles sample_ball(const Instruction& instruction);
  Cycles read_hints(const Instruction& instruction);
  Cycles write_hints(const Instruction& instruction);

  std::uint32_t lanes_;
  std::uint32_t q_ = kem_q;
  Job job_;
  std::array<std::uint8_t, ram_bytes> ram_{};
  std::array<std::uint8_t, n> marks_{};  ///< of two bits: 0, 1 or -1
  std::uint32_t hints_begin_ = 0, hints_end_ = 0;
  pqvp_sponge sponge_{};
  std::uint32_t rate_ = 0;        ///< in words
  std::uint32_t words_left_ = 0;  ///< of its block; at 0 the next waits for a permutation
  // Of the instruction that runs.
  std::uint32_t words_read_ = 0, words_written_ = 0;
  std::uint64_t pending_ = 0;
  std::uint32_t pending_bits_ = 0;
};

}  // namespace pqvp::ntt
