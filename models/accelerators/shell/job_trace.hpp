#pragma once

#include <optional>

#include "models/accelerators/shell/process.hpp"
#include "models/accelerators/shell/step.hpp"
#include "models/kernel/clock.hpp"
#include "models/kernel/timeline.hpp"

namespace pqvp {

/// Shows an accelerator's jobs on a timeline, from the cycles in which its core advances. The gaps
/// between those are stalls, and belong to the phase that they hold up.
///
/// A model may tell of cycles ahead of time; an earlier `drain` or `end` then takes them back.
class JobTrace {
 public:
  JobTrace(Timeline& timeline, const std::string& device, const Clock& clock);
  JobTrace(const JobTrace&) = delete;
  JobTrace& operator=(const JobTrace&) = delete;
  ~JobTrace() = default;

  /// `first` is the first busy cycle, that of the shell's state Start.
  void begin(Cycles first, bool zeroize, std::uint32_t command);
  void advance(Phase phase, Cycles first, Cycles count);
  /// The core has stopped before `cycle`. The earliest such cycle counts.
  void drain(Cycles cycle);
  /// `last` is the last busy cycle. There is no `error` if a soft reset ended the job.
  void end(Cycles last, std::optional<JobError> error);

 private:
  void stall_until(Cycles cycle);

  Track& track_;
  Clock clock_;
  Cycles first_;
  Cycles next_;  ///< the cycle after the last in which the core advanced
  Cycles drains_from_;
  std::optional<Phase> phase_;
};

}  // namespace pqvp
