#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>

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

/// As in the STATUS register's description: "bus_write". A code that has no name is "code_N".
std::string name_of(JobError error);

/// Sums over the jobs that ended without error, and a count of the others.
struct JobTotals {
  std::int64_t jobs = 0;
  JobCycles cycles;
  std::array<std::int64_t, max_core_counters> counts{};  ///< of the core's own counters
  std::map<JobError, std::int64_t> failures;

  [[nodiscard]] std::int64_t failed_jobs() const;
  void add(const JobCycles& job, std::span<const std::uint32_t> job_counts) {
    ++jobs;
    cycles += job;
    for (std::size_t i = 0; i < job_counts.size(); ++i) counts.at(i) += job_counts[i];
  }

  void report(Statistics& out, std::span<const CoreCounter> counters) const;
};

}  // namespace pqvp
