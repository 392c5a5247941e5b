#pragma once

#include <deque>

#include "models/accelerators/shell/burst_port.hpp"
#include "models/accelerators/shell/engine.hpp"
#include "models/accelerators/shell/job_schedule.hpp"

namespace pqvp {

/// Drives the schedules of two jobs at a time with four-phase bursts, so that they see contention.
/// It wakes once for each burst that it issues, and never for a beat.
class AtEngine final : public sc_core::sc_module, public Engine, private BurstPort::Client {
 public:
  AtEngine(const sc_core::sc_module_name& name, Core& core, const ShellConfig& shell,
           const DmaSockets& sockets, Listener listener);

  void start(const JobRequest& request) override;
  void abort(Cycles cycle) override;

 private:
  void on_response(BurstPort::Transfer& transfer, Cycles cycle) override;
  void issue_what_is_due();
  void issue(JobSchedule& schedule, JobSchedule::Decision decision);
  /// Reports the outcomes that are known, lets later jobs follow, and gives the next decision,
  /// which is that of `decider_`.
  JobSchedule::Decision look_ahead();
  void wake_for_next();

  std::array<JobSchedule, 2> schedules_;
  JobSchedule* older_ = schedules_.data();
  JobSchedule* younger_ = older_ + 1;
  JobSchedule* decider_ = nullptr;
  std::size_t under_way_ = 0;  ///< of those two
  std::deque<JobRequest> waiting_;
  JobProgress ended_;  ///< the last job whose outcome is known
  Cycles aborted_;     ///< when those that wait were, or `never`
  Clock clock_;
  std::uint32_t bus_bytes_;
  Listener listener_;
  BurstPort port_;
  Task issue_{Task::Of::device, [this] { issue_what_is_due(); }};
};

}  // namespace pqvp
