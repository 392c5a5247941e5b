#pragma once

#include <list>

#include "models/accelerators/shell/job_trace.hpp"
#include "models/interconnect/burst_trace.hpp"
#include "models/kernel/line_trace.hpp"

namespace pqvp {

/// A platform's timeline, and the owner of what feeds it.
class PlatformTrace {
 public:
  PlatformTrace(const std::filesystem::path& folder, const TraceWindow& window,
                const Clock& bus_clock)
      : timeline(folder / "timeline.pftrace", window), bus_clock_(bus_clock) {}

  MasterTrace add_master(const std::string& device) {
    return {&bursts_.emplace_back(timeline, device, false, bus_clock_),
            &bursts_.emplace_back(timeline, device, true, bus_clock_)};
  }

  JobTrace& add_jobs(const std::string& device, const Clock& clock) {
    return jobs_.emplace_back(timeline, device, clock);
  }

  void add_line(const std::string& device, const std::string& name,
                const sc_core::sc_signal<bool>& line) {
    lines_.emplace_back(sc_core::sc_gen_unique_name("line_trace"), line,
                        timeline.add_track(device, name, Timeline::Rank::interrupts), name);
  }

  Timeline timeline;

 private:
  Clock bus_clock_;
  std::list<BurstTrace> bursts_;
  std::list<JobTrace> jobs_;
  std::list<LineTrace> lines_;
};

}  // namespace pqvp
