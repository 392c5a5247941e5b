#pragma once

#include <cstdint>
#include <map>

#include "models/kernel/parameters.hpp"

namespace pqvp {

struct SimulationConfig {
  std::int64_t seed = 1;
  std::int64_t max_time_ns = 0;
  std::int64_t max_wall_time_ns = 0;
  std::int64_t job_timeout = 20'000'000;
  std::int64_t stall_timeout = 100'000;
  std::int64_t quantum_ns = 10'000;
  bool check_protocol = false;
  std::int64_t trace_from_ns = 0;
  std::int64_t trace_to_ns = 0;
  bool energy = false;
  /// The file of the mapped netlist that runs beside each device's RTL. Python writes them.
  std::map<std::string, std::string> gates;

  void declare(Parameters& p) {
    constexpr std::int64_t second = 1'000'000'000;
    p.integer("seed", seed, {0, INT64_MAX}, "", "Seed of the operands and the background traffic.");
    p.duration("max_time", max_time_ns, {0, 1'000'000 * second},
               "Simulated time after which the run is stopped; 0 for no limit.");
    p.duration("max_wall_time", max_wall_time_ns, {0, 1'000'000 * second},
               "Real time, without building RTL, after which the run is stopped; 0 for no limit.");
    p.integer("job_timeout", job_timeout, {1, 1'000'000'000}, "cycles",
              "The run counts as hung when no job ends, and no firmware runs or waits for its "
              "timer, for so many cycles of the slowest clock.");
    p.integer(
        "stall_timeout", stall_timeout, {1, 1'000'000'000}, "cycles",
        "The run counts as hung when RTL keeps a handshake waiting for so many of its cycles.");
    p.duration("quantum", quantum_ns, {0, second},
               "How far a host workload, the bus or the CPU may run ahead of the kernel. It "
               "changes no result.");
    p.boolean("check_protocol", check_protocol, "Check the TLM-2.0 base protocol on every link.");
    p.duration("trace_from", trace_from_ns, {0, 1'000'000 * second},
               "Simulated time at which --trace begins to record.");
    p.duration("trace_to", trace_to_ns, {0, 1'000'000 * second},
               "Simulated time at which it stops; 0 for the end of the run.");
    p.boolean("energy", energy, "Give the run's energy, as --energy does.");
  }
};

}  // namespace pqvp
