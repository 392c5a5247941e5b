#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "models/crypto/hash/sha3.h"

/// The instruction set of the Saber coprocessor. docs/designs/copma-coprocessor.md describes it.
namespace pqvp::coprocessor {

inline constexpr std::uint32_t data_words = 2048;
inline constexpr std::uint32_t program_words = 256;
inline constexpr std::uint32_t word_bytes = 8;

inline constexpr std::uint32_t coefficients = 256;
inline constexpr std::uint32_t q_bits = 13;
inline constexpr std::uint32_t p_bits = 10;
inline constexpr std::uint32_t small_bits = 4;  ///< in sign-magnitude
inline constexpr std::uint32_t small_max = 5;

/// Of a polynomial whose coefficients have so many bits.
constexpr std::uint32_t polynomial_words(std::uint32_t bits) { return coefficients * bits / 64; }

enum class Opcode : std::uint8_t {
  none,  // illegal, so that a cleared word is no instruction
  halt,
  mac,
  read,
  sha3_256,  // these four are in the order of pqvp_hash_function
  sha3_512,
  shake128,
  shake256,
  sample,
  round,
  pack,
  unpack,
  widen,
  narrow,
  decode,
  verify,
  cmov,
  copy
};

struct Instruction {
  static constexpr std::uint32_t field_max = 4095;

  Opcode opcode{};
  std::uint32_t width = 0;
  std::uint32_t d = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t n = 0;

  static Instruction from_word(std::uint64_t word);
  [[nodiscard]] std::uint64_t word() const;
  /// By its letter in a Form.
  std::uint32_t& field(char letter);
  [[nodiscard]] bool hashes() const {
    return opcode >= Opcode::sha3_256 && opcode <= Opcode::shake256;
  }
  [[nodiscard]] pqvp_hash_function hash_function() const {
    return static_cast<pqvp_hash_function>(static_cast<int>(opcode) % 4);
  }
};

/// How an instruction is written.
struct Form {
  Opcode opcode;
  std::string_view mnemonic;
  std::string_view fields;   ///< that its operands fill, in order: d, a, b, n, and w for the width
  std::uint32_t widest = 0;  ///< its largest width
};

std::span<const Form> forms();

/// The words that an instruction writes at d, and reads at a and b.
struct Extents {
  std::uint32_t d = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

Extents extents(const Instruction& instruction);

struct Fault {
  bool of_address;  ///< else of the opcode, the width or a count
  std::string text;
};

/// Why the decoder refuses an instruction, if it does.
std::optional<Fault> fault(const Instruction& instruction);

}  // namespace pqvp::coprocessor
