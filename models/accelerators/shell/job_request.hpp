#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "models/accelerators/shell/core.hpp"
#include "models/kernel/statistics.hpp"

namespace pqvp {

struct Descriptor {
  std::uint32_t address = 0;
  std::uint32_t bytes = 0;
};

/// The registers at the moment of a start.
struct JobRequest {
  bool zeroize = false;
  std::uint32_t command = 0;
  std::array<Descriptor, stream_count> streams;
  std::uint32_t burst_beats = 1;
  std::uint32_t outstanding = 1;
};

/// The hardware's cycle counters, for one job or summed over many.
struct JobCycles {
  Cycles busy;
  std::array<Cycles, phase_count> phases;
  Cycles drain;

  [[nodiscard]] Cycles core() const { return phases[0] + phases[1] + phases[2]; }
  [[nodiscard]] Cycles of(Phase phase) const { return phases[static_cast<std::size_t>(phase)]; }

  JobCycles& operator+=(const JobCycles& other) {
    busy += other.busy;
    for (std::size_t i = 0; i < phase_count; ++i) phases[i] += other.phases[i];
    drain += other.drain;
    return *this;
  }
  bool operator==(const JobCycles&) const = default;
};

struct JobOutcome {
  Cycles last;  ///< the last cycle in which BUSY is set
  JobError error = JobError::none;
  JobCycles cycles;
};

/// Sums over the jobs that ended without error.
struct JobTotals {
  std::int64_t jobs = 0;
  JobCycles cycles;
  std::array<std::int64_t, max_core_counters> counts{};  ///< of the core's own counters

  void add(const JobCycles& job, std::span<const std::uint32_t> job_counts) {
    ++jobs;
    cycles += job;
    for (std::size_t i = 0; i < job_counts.size(); ++i) counts.at(i) += job_counts[i];
  }

  void report(Statistics& out, std::span<const CoreCounter> counters) const {
    const auto add_cycles = [&](const char* name, Cycles value, const char* help) {
      out.push_back({name, value.count(), "cycles", help});
    };
    out.push_back({"jobs", jobs, "jobs", "Jobs that ended without error; the cycles are theirs."});
    add_cycles("busy_cycles", cycles.busy, "Start to done, in the device's clock.");
    add_cycles("core_cycles", cycles.core(), "Busy cycles in which the core advanced.");
    add_cycles("stall_cycles", cycles.busy - cycles.core(), "Busy cycles in which it did not.");
    add_cycles("load_cycles", cycles.of(Phase::load), "Core cycles of the load phase.");
    add_cycles("compute_cycles", cycles.of(Phase::compute), "Core cycles of the compute phase.");
    add_cycles("output_cycles", cycles.of(Phase::output), "Core cycles of the output phase.");
    add_cycles("drain_cycles", cycles.drain,
               "Stall cycles after the core's last cycle, while the last writes ended.");
    for (std::size_t i = 0; i < counters.size(); ++i) {
      out.push_back({counters[i].name, counts.at(i), counters[i].unit, counters[i].help});
    }
  }
};

}  // namespace pqvp
