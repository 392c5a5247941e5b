#pragma once

#include <cstdint>

#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The CPU is in order and issues one instruction a cycle; docs/cpu.md has the timing in full.
struct CpuConfig {
  enum class Port : std::uint8_t { private_ram, shared };
  enum class Misaligned : std::uint8_t { handle, trap };

  Port port = Port::private_ram;
  Misaligned misaligned = Misaligned::handle;
  std::uint32_t taken_branch = 2;
  std::uint32_t load_use = 1;
  std::uint32_t multiply = 1;
  std::uint32_t divide = 34;
  std::uint32_t memory_wait = 0;

  void declare(Parameters& p) {
    p.choice("port", port, {"private", "shared"},
             "private: it has a port of its own to every memory, and contends with nobody. shared: "
             "its loads and stores contend on the bus.");
    p.choice(
        "misaligned", misaligned, {"handle", "trap"},
        "Whether a misaligned load or store in memory is carried out, or raises an exception.");
    p.integer("taken_branch", taken_branch, {0, 100}, "cycles",
              "Lost after a taken branch, a jump, a trap or mret.");
    p.integer("load_use", load_use, {0, 100}, "cycles",
              "Lost when an instruction uses the load just before it.");
    p.integer("multiply", multiply, {1, 100}, "cycles", "Of a multiplication.");
    p.integer("divide", divide, {1, 100}, "cycles", "Of a division, whatever its operands.");
    p.integer(
        "memory_wait", memory_wait, {0, 1000}, "cycles",
        "Added to each load and store on the private port, which ignores a memory's latency.");
  }
};

}  // namespace pqvp
