#pragma once

#include <array>
#include <cstdint>

#include "models/cpu/gauges.hpp"

namespace pqvp {

class CpuObserver;

/// The stretch of memory that loads, or stores, reach by pointer, with no call.
struct FastMemory {
  std::uint32_t base = 0;   ///< a multiple of 4
  std::uint32_t words = 0;  ///< 0 if there is none
  std::uint8_t* bytes = nullptr;
  /// For each word, the reasons why an access to it must take the slow way, or need not.
  const std::uint8_t* marks = nullptr;
  /// Those that an access must find. Without a data cache there are none.
  std::uint8_t wanted = 0;
};

/// Bits of FastMemory::marks. Any of the first three stops a store.
inline constexpr std::uint8_t holds_code = 1;
inline constexpr std::uint8_t watched_for_stores = 2;
inline constexpr std::uint8_t watched_for_loads = 4;
inline constexpr std::uint8_t open_to_loads = 8;
inline constexpr std::uint8_t open_to_stores = 16;

/// The state that instructions work on, without the CSRs.
struct Hart {
  static constexpr std::uint8_t sp = 2;
  /// Takes the results that are meant for x0.
  static constexpr std::uint8_t sink = 32;

  // These come first, since x86-64 has a short form for the first 128 bytes.
  FastMemory loads;
  FastMemory stores;
  std::array<std::uint32_t, sink + 1> x{};
  std::uint32_t pc = 0;
  /// In which the instruction at `pc` begins. While a block runs, both counts are of its start.
  std::int64_t cycle = 0;
  std::int64_t retired = 0;
  StackGauge stack;
  ActivityClock activities;
  CpuObserver* observer = nullptr;
};

}  // namespace pqvp
