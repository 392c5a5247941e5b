#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "models/kernel/cycles.hpp"

namespace pqvp {

/// A core has up to three input streams, numbered from 0, and one output stream.
inline constexpr std::size_t input_streams = 3;
inline constexpr std::size_t output_stream = input_streams;
inline constexpr std::size_t stream_count = input_streams + 1;

enum class Phase : std::uint8_t { load, compute, output };
inline constexpr std::size_t phase_count = 3;

/// The cycles of a step in which a stream moves a word: `words` cycles in a row, starting `after`
/// cycles into the step, and that `times` times, `every` cycles from one start to the next.
struct Words {
  std::uint32_t words = 0;
  std::uint32_t after = 0;
  std::uint32_t every = 0;
  std::uint32_t times = 1;

  bool operator==(const Words&) const = default;
};

/// So many cycles of one phase, and the words that each stream takes or gives in them.
///
/// These are cycles in which the core advances. The whole core stands still while a word that it
/// takes has not arrived or one that it gives has no room; the engines work out those stalls.
struct Step {
  Phase phase = Phase::compute;
  Cycles cycles;
  std::array<Words, stream_count> streams{};

  bool operator==(const Step&) const = default;

  [[nodiscard]] constexpr Step taking(std::size_t stream, Words words) const {
    if (stream >= stream_count) throw std::out_of_range("a step names a stream that no core has");
    // Field by field: a copy of the whole would wait for the narrow stores that have just made it.
    const auto of = [&](std::size_t s) {
      const Words& from = s == stream ? words : streams[s];
      return Words{from.words, from.after, from.every, from.times};
    };
    static_assert(stream_count == 4);
    return {phase, cycles, {of(0), of(1), of(2), of(3)}};
  }
  [[nodiscard]] constexpr Step taking(std::size_t stream, std::uint32_t words) const {
    return taking(stream, Words{.words = words});
  }
  [[nodiscard]] constexpr Step giving(Words words) const { return taking(output_stream, words); }
  [[nodiscard]] constexpr Step giving(std::uint32_t words) const {
    return taking(output_stream, words);
  }
};

constexpr Step load(Cycles cycles) { return {.phase = Phase::load, .cycles = cycles}; }
constexpr Step compute(Cycles cycles) { return {.phase = Phase::compute, .cycles = cycles}; }
constexpr Step output(Cycles cycles) { return {.phase = Phase::output, .cycles = cycles}; }

}  // namespace pqvp
