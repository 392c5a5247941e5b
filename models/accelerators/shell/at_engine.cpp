#include "models/accelerators/shell/at_engine.hpp"

#include <algorithm>

namespace pqvp {

AtEngine::AtEngine(const sc_core::sc_module_name& name, Core& core, const ShellConfig& shell,
                   const DmaSockets& sockets, Listener listener)
    : sc_module(name),
      schedules_{{{core, sockets.bus_bytes, shell}, {core, sockets.bus_bytes, shell}}},
      clock_(sockets.crossing.device()),
      bus_bytes_(sockets.bus_bytes),
      listener_(std::move(listener)),
      port_(sockets, *this) {}

void AtEngine::start(const JobRequest& request) {
  aborted_ = Cycles::never();
  waiting_.push_back(request);
  wake_for_next();
}

void AtEngine::abort(Cycles cycle) {
  aborted_ = cycle;
  if (under_way_ > 0) older_->abort(cycle);
  if (under_way_ > 1) younger_->abort(cycle);
  wake_for_next();
}

JobSchedule::Decision AtEngine::look_ahead() {
  for (;;) {
    for (; under_way_ < schedules_.size() && !waiting_.empty(); waiting_.pop_front()) {
      JobSchedule& schedule = under_way_++ == 0 ? *older_ : *younger_;
      schedule.open(waiting_.front());
      schedule.start();
      if (aborted_ != Cycles::never()) schedule.abort(aborted_);
    }
    if (under_way_ == 0) return {};
    older_->follow(ended_);
    if (under_way_ > 1) younger_->follow(older_->progress());
    auto outcome = older_->outcome();
    if (!outcome) break;
    ended_ = *outcome;
    std::swap(older_, younger_);
    --under_way_;
    listener_(std::move(*outcome));
  }
  const auto first = older_->next();
  const auto second = under_way_ > 1 ? younger_->next() : JobSchedule::Decision{};
  decider_ = second.cycle < first.cycle ? younger_ : older_;
  return second.cycle < first.cycle ? second : first;
}

void AtEngine::wake_for_next() {
  if (const auto next = look_ahead()) issue_.at(clock_.edge(next.cycle));
}

void AtEngine::issue_what_is_due() {
  // The DMA decides from its registers, so all that a decision rests on is known at its edge.
  const Cycles now = clock_.cycle_at(Agenda::now());
  while (const auto next = look_ahead()) {
    if (next.cycle > now) return issue_.at(clock_.edge(next.cycle));
    issue(*decider_, next);
  }
}

void AtEngine::issue(JobSchedule& schedule, JobSchedule::Decision decision) {
  const Burst& burst = schedule.issue(decision);
  const Cycles valid = decision.cycle + JobSchedule::issue_register;
  if (decision.stream == output_stream) {
    auto& transfer = port_.make(decision.stream, burst.address, burst.bytes);
    std::copy_n(schedule.data(decision.stream, burst.offset), burst.bytes, transfer.data.begin());
    port_.announce_write(valid, burst.address, burst.beats);
    port_.write(transfer, valid + Cycles{burst.beats - 1});
  } else {
    auto& transfer = port_.make(decision.stream, burst.address,
                                bytes_of(burst.address, burst.beats, bus_bytes_));
    transfer.tag = burst.offset;
    port_.read(transfer, valid);
  }
}

void AtEngine::on_response(BurstPort::Transfer& transfer, Cycles cycle) {
  if (transfer.is_read()) {
    JobSchedule& schedule = older_->awaits_read() ? *older_ : *younger_;
    std::ranges::copy(transfer.data, schedule.data(transfer.stream, transfer.tag));
    schedule.read_arrived(transfer.stream, cycle, transfer.is_response_ok());
    port_.finish(transfer, cycle + Cycles{transfer.beats - 1});
  } else {
    older_->write_answered(cycle, transfer.is_response_ok());
    port_.finish(transfer, cycle);
  }
  wake_for_next();
}

}  // namespace pqvp
