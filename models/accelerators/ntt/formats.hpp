#pragma once

#include <bit>

#include "models/accelerators/ntt/isa.hpp"

/// Between coefficients and the fields of bits that stand for them.
namespace pqvp::ntt {

struct Converted {
  std::uint32_t value = 0;
  bool fails = false;    ///< the format's check
  bool skipped = false;  ///< by a sampler that rejects
};

inline bool is_outside(const Instruction& how, std::uint32_t below_value) {
  return below_value < how.limit || below_value > (2 * how.value) - how.limit;
}

inline Converted decoded(const Instruction& how, std::uint32_t field, std::uint32_t q) {
  const auto below_value = [&](std::uint32_t by) { return (how.value + q - by) % q; };
  switch (how.format) {
    case Format::compressed:
      return {((field * q) + (1U << (how.bits - 1))) >> how.bits};
    case Format::offset:
      return {below_value(field), is_outside(how, field)};
    case Format::top:
      return {field << 13U};
    case Format::uniform:
      return {.value = field % (1U << 23U), .skipped = field % (1U << 23U) >= q};
    case Format::binomial: {
      const std::uint32_t minus = std::popcount(field >> (how.bits / 2));
      return {(q + std::popcount(field) - (2 * minus)) % q};
    }
    case Format::bounded:
      return {.value = below_value(how.value == 2 ? field % 5 : field),
              .skipped = field >= (how.value == 2 ? 15 : 9)};
    case Format::small: {
      const std::uint32_t by = (how.value - field) % (1U << how.bits);
      return {below_value(by), is_outside(how, by)};
    }
    default:
      return {field % q, how.format == Format::reduced && field >= q};
  }
}

/// The field may have stray bits above it. Under `parity` it is the new mark.
inline Converted encoded(const Instruction& how, std::uint32_t x, std::uint32_t q, bool mark) {
  const std::uint32_t below_value = (how.value + q - x) % q;
  switch (how.format) {
    case Format::plain:
      return {x};
    case Format::compressed:
      return {((x << how.bits) + (q / 2)) / q};
    case Format::offset:
      return {below_value, is_outside(how, below_value)};
    case Format::top:
      return {(x + 4095) >> 13U};
    case Format::bottom:
      return {how.value - x};
    default:
      break;
  }
  const std::uint32_t gamma = how.value;
  const std::uint32_t parts = (q - 1) / (2 * gamma);
  const std::uint32_t high = (x + gamma - 1) / (2 * gamma);
  const std::uint32_t below_gamma = gamma + (high * 2 * gamma) + (high / parts) - x;
  if (how.format == Format::low) return {0, is_outside(how, below_gamma)};
  if (how.format == Format::parity) return {(high + (mark ? 1 : 0)) % 2};
  const std::uint32_t step = below_gamma < gamma ? 1 : parts - 1;
  return {(high + (how.format == Format::hinted && mark ? step : 0)) % parts};
}

}  // namespace pqvp::ntt
