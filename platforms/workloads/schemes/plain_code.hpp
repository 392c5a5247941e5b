#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "models/crypto/scloud/scloud.h"

/// Scloud+'s lattice code and its bit strings, for PlainScloud.
namespace pqvp::schemes::plain {

using Entries = std::vector<std::uint16_t>;

/// The number that `width` bits make, from bit `first` on; the lowest come first. At most 57.
inline std::uint64_t bits_at(std::span<const std::uint8_t> bytes, std::size_t first,
                             std::size_t width) {
  std::uint64_t window = 0;
  if (first / 8 + sizeof window <= bytes.size()) {
    std::memcpy(&window, &bytes[first / 8], sizeof window);
  } else {
    std::memcpy(&window, &bytes[first / 8], bytes.size() - (first / 8));
  }
  return (window >> (first % 8)) % (std::uint64_t{1} << width);
}

/// Puts the low bits of `value` where `bytes` has zeros.
inline void put_bits(std::span<std::uint8_t> bytes, std::size_t first, std::size_t width,
                     unsigned value) {
  value = (value % (1U << width)) << (first % 8);
  for (std::size_t i = first / 8; value != 0; ++i, value >>= 8U) bytes[i] |= value & 0xFFU;
}

/// The entries are those of an mbar x nbar matrix, row after row.
Entries encode(const pqvp_scloud_level& level, std::span<const std::uint8_t> message);
std::vector<std::uint8_t> decode(const pqvp_scloud_level& level, const Entries& received);

}  // namespace pqvp::schemes::plain
