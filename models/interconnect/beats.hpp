#pragma once

#include <bit>
#include <cstdint>

namespace pqvp {

/// No burst crosses a multiple of this, as on AXI.
inline constexpr std::uint32_t burst_boundary_bytes = 4096;

inline constexpr std::uint32_t widest_beat_bytes = 16;

/// The beats that `bytes` bytes from `address` take on a bus `bus_bytes` wide, a power of two.
constexpr std::uint32_t beats_of(std::uint64_t address, std::uint32_t bytes,
                                 std::uint32_t bus_bytes) {
  const auto span = static_cast<std::uint32_t>(address & (bus_bytes - 1)) + bytes;
  return (span + bus_bytes - 1) >> std::countr_zero(bus_bytes);
}

/// The bytes from `address` to the end of `beats` beats: what a read of them moves.
constexpr std::uint32_t bytes_of(std::uint64_t address, std::uint32_t beats,
                                 std::uint32_t bus_bytes) {
  return (beats * bus_bytes) - static_cast<std::uint32_t>(address & (bus_bytes - 1));
}

}  // namespace pqvp
