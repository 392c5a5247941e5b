#pragma once

#include <array>
#include <cstdint>

#include "models/accelerators/coprocessor/isa.hpp"

namespace pqvp::coprocessor {

/// Who has a cycle of a program's run, in the order of the core's counters.
enum class Block : std::uint8_t {
  control,
  keccak,
  sampler,
  copma_load,
  copma_calculate,
  copma_output,
  add_round,
  add_pack,
  unpack,
  verify,
  cmov,
  copy
};
inline constexpr std::size_t block_count = 12;

/// The controller's states before an instruction executes.
inline constexpr std::uint32_t fetch_cycles = 1;
inline constexpr std::uint32_t decode_cycles = 1;
/// From an address to its word.
inline constexpr std::uint32_t ram_latency = 1;

struct BlockCycles {
  std::array<std::uint32_t, block_count> cycles{};

  std::uint32_t& operator[](Block block) { return cycles.at(static_cast<std::size_t>(block)); }
  [[nodiscard]] std::uint32_t total() const;
};

/// Adds the cycles in which a legal instruction executes, with a COPMA of `v` products a cycle.
void add_execution(BlockCycles& spent, const Instruction& instruction, std::uint32_t v);

}  // namespace pqvp::coprocessor
