#include "models/accelerators/coprocessor/timing.hpp"

#include <numeric>

#include "models/kernel/cycles.hpp"

namespace pqvp::coprocessor {
namespace {

constexpr std::uint32_t lanes = 4;  ///< coefficients that a block handles in a cycle
constexpr std::uint32_t polynomial_groups = coefficients / lanes;
constexpr std::uint32_t reader_latency = ram_latency + 1;  ///< and the shifter's register
constexpr std::uint32_t permutation_cycles = 24;

/// A word a cycle, one to pad, and a permutation between blocks and before each block of output.
std::uint32_t sponge_cycles(const Instruction& instruction, const Extents& words) {
  const auto rate =
      static_cast<std::uint32_t>(pqvp_hash_rate(instruction.hash_function()) / word_bytes);
  const std::uint32_t permutations = (words.a / rate) + ceil_div(words.d, rate);
  return words.a + 1 + words.d + (permutations * permutation_cycles);
}

/// A group a cycle. The RAM has one read port, so each word of a second operand takes another.
constexpr std::uint32_t stream_cycles(std::uint32_t groups, std::uint32_t second_operand_words) {
  return groups + second_operand_words + reader_latency;
}

}  // namespace

std::uint32_t BlockCycles::total() const { return std::reduce(cycles.begin(), cycles.end()); }

void add_execution(BlockCycles& spent, const Instruction& instruction, std::uint32_t v) {
  using enum Opcode;
  const Extents words = extents(instruction);
  const std::uint32_t by_coefficients = stream_cycles(polynomial_groups, words.b);
  switch (instruction.opcode) {
    case none:
    case halt:
      break;
    case mac:
      spent[Block::copma_load] += words.b + words.a + ram_latency;
      spent[Block::copma_calculate] += coefficients * coefficients / v;
      break;
    case read:
      // A subpolynomial of fewer than 64 coefficients is not whole words, so it leaves in groups.
      spent[Block::copma_output] += v >= 64 ? words.d : polynomial_groups;
      break;
    case sha3_256:
    case sha3_512:
    case shake128:
    case shake256:
      spent[Block::keccak] += sponge_cycles(instruction, words);
      break;
    case sample:
      spent[Block::sampler] += by_coefficients;
      break;
    case round:
      spent[Block::add_round] += by_coefficients;
      break;
    case pack:
      spent[Block::add_pack] += by_coefficients;
      break;
    case unpack:
    case widen:
    case narrow:
    case decode:
      spent[Block::unpack] += by_coefficients;
      break;
    case verify:
      spent[Block::verify] += stream_cycles(words.a, words.b);
      break;
    case cmov:
      // It reads its destination too, and writes one or the other back.
      spent[Block::cmov] += stream_cycles(words.a, words.d);
      break;
    case copy:
      spent[Block::copy] += stream_cycles(words.a, 0);
      break;
  }
}

}  // namespace pqvp::coprocessor
