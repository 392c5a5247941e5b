#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace pqvp {

/// Seeded random numbers that are the same with every standard library, which the distributions of
/// <random> are not. Each `name` has a sequence of its own.
///
/// The words are those of std::mt19937_64, made a whole state at a time so that the loops
/// vectorise.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view name);

  /// From `min` to `max`, both included.
  std::int64_t between(std::int64_t min, std::int64_t max) { return scaled(next(), min, max); }
  /// What `between` makes of a word.
  static std::int64_t scaled(std::uint64_t word, std::int64_t min, std::int64_t max) {
    const auto span = static_cast<std::uint64_t>(max - min) + 1;
    return min + static_cast<std::int64_t>(__uint128_t{word} * span >> 64U);
  }

  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  /// As many of the next words as are ready: at least one, and at most `most`.
  std::span<const std::uint64_t> take(std::size_t most) {
    if (used_ == words_.size()) refill();
    const std::span ready = std::span(words_).subspan(used_, std::min(most, words_.size() - used_));
    used_ += ready.size();
    return ready;
  }

 private:
  std::uint64_t next() { return take(1).front(); }
  void refill();

  std::array<std::uint64_t, 312> state_{};
  std::array<std::uint64_t, 312> words_{};
  std::size_t used_ = words_.size();
};

}  // namespace pqvp
