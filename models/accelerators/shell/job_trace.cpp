#include "models/accelerators/shell/job_trace.hpp"

#include <array>

namespace pqvp {
namespace {

constexpr std::size_t inside_job = 1;
constexpr std::array phase_names{"load", "compute", "output"};
constexpr std::array outcomes{"ok",          "command error",  "length error",   "operand error",
                              "state error", "bus read error", "bus write error"};

const char* outcome_of(std::optional<JobError> error) {
  if (!error) return "reset";
  const auto code = static_cast<std::size_t>(*error);
  return code < outcomes.size() ? outcomes.at(code) : "unknown error";
}

}  // namespace

JobTrace::JobTrace(Timeline& timeline, const std::string& device, const Clock& clock)
    : track_(timeline.add_track(device, "jobs", Timeline::Rank::work)), clock_(clock) {
  timeline.at_finish([this] {
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    if (drains_from_ == Cycles::never() && next_ < clock_.cycle_at(now)) {
      track_.slice(clock_.edge(next_), now, "stall");
    }
  });
}

void JobTrace::begin(Cycles first, bool zeroize, std::uint32_t command) {
  first_ = first;
  next_ = first + one_cycle;
  drains_from_ = Cycles::never();
  phase_.reset();
  if (zeroize) {
    track_.begin(clock_.edge(first), "zeroize");
  } else {
    track_.begin(clock_.edge(first), "job", {{"command", Detail::Address{command}}});
  }
  track_.slice(clock_.edge(first), clock_.edge(next_), "start");
}

void JobTrace::advance(Phase phase, Cycles first, Cycles count) {
  if (count == Cycles{}) return;
  if (phase != phase_) {
    if (phase_) track_.end(clock_.edge(next_));
    track_.begin(clock_.edge(next_), phase_names.at(static_cast<std::size_t>(phase)));
    phase_ = phase;
  }
  stall_until(first);
  next_ = first + count;
}

void JobTrace::stall_until(Cycles cycle) {
  if (next_ < cycle) track_.slice(clock_.edge(next_), clock_.edge(cycle), "stall");
}

void JobTrace::drain(Cycles cycle) {
  if (cycle >= drains_from_) return;
  if (drains_from_ == Cycles::never()) stall_until(cycle);
  drains_from_ = cycle;
  track_.cut(clock_.edge(cycle), inside_job);
  track_.begin(clock_.edge(cycle), "drain");
}

void JobTrace::end(Cycles last, std::optional<JobError> error) {
  const Cycles after = last + one_cycle;
  track_.cut(clock_.edge(after), inside_job);
  track_.end(clock_.edge(after),
             {{"outcome", outcome_of(error)}, {"cycles", (after - first_).count()}});
}

}  // namespace pqvp
