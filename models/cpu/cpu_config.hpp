#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "models/cpu/cache_tags.hpp"
#include "models/cpu/isa.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The CPU is in order and issues one instruction a cycle; docs/reference/cpu.md has the timing in
/// full.
struct CpuConfig {
  enum class Port : std::uint8_t { cached, private_ram, shared };
  enum class WritePolicy : std::uint8_t { back, through };
  enum class Misaligned : std::uint8_t { handle, trap };
  enum class Timing : std::uint8_t { generic, ibex_small, ibex_maxperf };

  std::string isa_string = Isa::everything;
  bool user_mode = true;
  Port port = Port::cached;
  CacheConfig icache;
  CacheConfig dcache;
  WritePolicy write_policy = WritePolicy::back;
  bool coherent = true;
  Misaligned misaligned = Misaligned::handle;
  Timing timing = Timing::generic;
  std::uint32_t taken_branch = 2;
  std::uint32_t jump = 2;
  std::uint32_t load_store = 1;
  std::uint32_t load_use = 1;
  std::uint32_t rotate = 1;
  std::uint32_t multiply = 1;
  std::uint32_t multiply_high = 1;
  std::uint32_t divide = 34;
  std::uint32_t memory_wait = 0;

  [[nodiscard]] Isa isa() const { return Isa::parse(isa_string); }
  /// Of a load or a store in memory that needs no bus.
  [[nodiscard]] std::uint32_t memory_cycles() const {
    return load_store + (port == Port::private_ram ? memory_wait : 0);
  }

  void declare(Parameters& p);
  /// Gives the values of `timing` to those of its parameters that are not among `given`.
  void apply_timing(const std::set<std::string>& given);
  /// Throws an InputError for values that do not go together.
  void check() const;
};

}  // namespace pqvp
