#include "models/interconnect/burst_trace.hpp"

#include <algorithm>

namespace pqvp {

BurstTrace::BurstTrace(Timeline& timeline, std::string master, bool writes, const Clock& clock)
    : timeline_(timeline), master_(std::move(master)), writes_(writes), clock_(clock) {
  timeline.at_finish([this] {
    const Cycles end = clock_.cycle_from(sc_core::sc_time_stamp());
    while (!bursts_.empty() && bursts_.front().valid < end) finish(end);
  });
}

void BurstTrace::request(Cycles valid, Cycles beats) { bursts_.push_back({valid, beats}); }

void BurstTrace::carry(std::uint64_t address, std::uint32_t bytes) {
  bursts_.at(carried_++).details = {{"address", Detail::Address{address}},
                                    {"bytes", std::int64_t{bytes}}};
}

void BurstTrace::grant(Cycles cycle) { bursts_.at(granted_++).granted = cycle; }

void BurstTrace::respond(Cycles ready, Cycles first, bool ok) {
  Burst& burst = bursts_.at(answered_++);
  burst.ready = ready;
  burst.answered = first;
  if (!ok) burst.details.push_back({"response", "error"});
}

void BurstTrace::finish(Cycles end) {
  Burst burst = std::move(bursts_.front());
  bursts_.pop_front();
  for (std::size_t* count : {&carried_, &granted_, &answered_}) *count -= *count != 0 ? 1 : 0;

  Track& track = take_lane(burst.valid, end);
  const auto part = [&](const char* name, Cycles from, Cycles to) {
    track.slice(clock_.edge(std::min(from, end)), clock_.edge(std::min(to, end)), name);
  };
  track.begin(clock_.edge(burst.valid), writes_ ? "write" : "read", std::move(burst.details));
  part("wait for bus", burst.valid, burst.granted);
  if (writes_) part("data", burst.granted, burst.granted + burst.beats);
  part("wait for bus", burst.ready, burst.answered);
  if (!writes_) part("data", burst.answered, end);
  track.end(clock_.edge(end));
}

Track& BurstTrace::take_lane(Cycles from, Cycles to) {
  auto lane = std::ranges::find_if(lanes_, [&](const Lane& l) { return l.free <= from; });
  if (lane == lanes_.end()) {
    Track& track = writes_ ? timeline_.add_track(master_, "writes", Timeline::Rank::writes)
                           : timeline_.add_track(master_, "reads", Timeline::Rank::reads);
    lane = lanes_.insert(lane, {&track});
  }
  lane->free = to;
  return *lane->track;
}

void BurstTrace::cut(Cycles cycle) {
  for (Lane& lane : lanes_) {
    lane.track->cut(clock_.edge(cycle));
    lane.free = std::min(lane.free, cycle);
  }
}

}  // namespace pqvp
