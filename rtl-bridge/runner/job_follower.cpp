#include "rtl-bridge/runner/job_follower.hpp"

#include "models/accelerators/shell/register_map.h"

namespace pqvp {

void JobFollower::sample(Cycles cycle) {
  sampled_ = cycle;
  if (probe_.starts()) {
    const RtlJob job = probe_.job();
    trace_.begin(cycle, job.zeroize, job.command);
    running_ = true;
    reset_ = false;
  } else if (running_ && probe_.clears()) {
    // The core is cleared in the cycle after a soft reset, and after the last of a failed job.
    const std::uint32_t status = peek_(PQVP_REG(STATUS));
    if (PQVP_GET(STATUS, BUSY, status) == 0) {
      return end(cycle - one_cycle, PQVP_GET(STATUS, ERROR, status) == 0);
    }
    reset_ = true;
    trace_.drain(cycle);
  } else if (probe_.advances()) {
    const RtlStep step = probe_.step();
    // The shell counts a phase that does not exist as compute.
    const auto phase = step.phase < phase_count ? static_cast<Phase>(step.phase) : Phase::compute;
    trace_.advance(phase, cycle, one_cycle);
    if (step.last) trace_.drain(cycle + one_cycle);
  }
}

void JobFollower::on_idle() {
  if (running_) end(sampled_, reset_);
}

void JobFollower::end(Cycles last, bool reset) {
  running_ = false;
  // No port shows the moment at which an error stops the core, but the counter has it.
  trace_.drain(last + one_cycle - Cycles{peek_(PQVP_REG(DRAIN_CYCLES))});
  const auto error = static_cast<JobError>(PQVP_GET(STATUS, ERROR, peek_(PQVP_REG(STATUS))));
  trace_.end(last, reset ? std::nullopt : std::optional(error));
}

}  // namespace pqvp
