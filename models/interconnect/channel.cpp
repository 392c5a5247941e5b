#include "models/interconnect/channel.hpp"

#include <algorithm>
#include <cassert>
#include <tuple>
#include <utility>

#include "models/interconnect/address_map.hpp"
#include "models/interconnect/idle_path.hpp"
#include "models/interconnect/target_ready.hpp"
#include "models/kernel/failure.hpp"

namespace pqvp {

using sc_core::sc_time;

inline Cycles Channel::Master::eligible() const {
  if (slots.empty()) return Cycles::never();
  return std::max({requests.front().valid, slots.front(), asks.next()});
}

inline Cycles Channel::Master::grantable() const {
  return std::max(eligible(), requests.front().lane->requests.next());
}

inline Cycles Channel::Master::answerable() const {
  const Granted& oldest = granted.front();
  return std::max({oldest.ready + idle_path::response_register, hears.next(),
                   oldest.request.lane->responses.next()});
}

Channel::Channel(const sc_core::sc_module_name& name, bool writes, const BusConfig& config,
                 const Clock& clock, Router& router)
    : sc_module(name),
      writes_(writes),
      bus_bytes_(config.bytes()),
      arbitration_(config.arbitration),
      topology_(config.topology),
      clock_(clock),
      router_(router) {}

void Channel::add_master(TargetLink& link, int priority, std::uint32_t outstanding,
                         BurstTrace* trace, BurstTimes* times) {
  if (arbitration_ != Arbitration::priority) priority = 0;
  top_priority_ = std::max(top_priority_, priority);
  masters_.push_back({.index = masters_.size(),
                      .link = &link,
                      .priority = priority,
                      .trace = trace,
                      .times = times,
                      .slots = Fifo<Cycles>(outstanding)});
}

void Channel::add_target() {
  if (topology_ == Topology::crossbar) lanes_.emplace_back();
}

std::vector<Channel::Master*>::iterator Channel::place_of(std::size_t index) {
  return std::ranges::lower_bound(asking_, index, {}, &Master::index);
}

void Channel::announce(std::size_t master, const sc_time& at, std::uint64_t address,
                       std::uint32_t beats) {
  Master& from = masters_[master];
  const std::size_t target = router_.target_at(address);
  const bool has_own_lane = topology_ == Topology::crossbar && target != AddressMap::none;
  const Request request{clock_.cycle_from(at), Cycles{std::max(beats, 1U)}, target,
                        &lanes_[has_own_lane ? target + 1 : 0]};
  if (from.requests.empty()) asking_.insert(place_of(master), &from);
  from.requests.push_back(request);
  if (from.trace != nullptr) from.trace->request(request.valid, request.beats);
  schedule_grant(from);
}

void Channel::request(std::size_t master, Payload& payload, const sc_time& at) {
  Master& from = masters_[master];
  const std::uint64_t address = payload.get_address();
  from.payload = &payload;
  from.payload_valid = clock_.cycle_from(at);
  if (from.requests.empty()) {
    announce(master, at, address, beats_of(address, payload.get_data_length(), bus_bytes_));
  }
  if (from.trace != nullptr) from.trace->carry(address, payload.get_data_length());
  if (from.requests.front().granted != Cycles::never()) pass(from);
}

inline void Channel::schedule_grant(const Master& master) {
  const Cycles first = master.grantable();
  if (first < Cycles::never()) grant_.at(clock_.edge(first + one_cycle));
}

void Channel::schedule_grants() {
  for (const Master* master : asking_) {
    schedule_grant(*master);
    // None can be earlier than one that waits only for the one lane.
    if (lanes_.size() == 1 && master->eligible() <= lanes_.front().requests.next()) return;
  }
}

void Channel::grant() {
  const Cycles cycle = clock_.cycle_at(Agenda::now()) - one_cycle;
  for (auto master = asking_.begin(); master != asking_.end();) {
    if ((*master)->grantable() > cycle) {
      ++master;
      continue;
    }
    grant_lane(*(*master)->requests.front().lane, cycle);
    if (lanes_.size() == 1) return;
    master = asking_.begin();
  }
  schedule_grants();
}

void Channel::grant_lane(Lane& lane, Cycles cycle) {
  const std::size_t count = asking_.size();
  const std::size_t first = place_of(lane.next_turn) - asking_.begin();
  Master* winner = nullptr;
  for (std::size_t turn = first; turn < first + count; ++turn) {
    Master* const master = asking_[turn < count ? turn : turn - count];
    if (master->eligible() > cycle || master->requests.front().lane != &lane) continue;
    if (winner == nullptr || master->priority > winner->priority) winner = master;
    if (winner->priority == top_priority_) break;
  }
  assert(winner != nullptr);
  lane.next_turn = winner->index + 1;
  lane.requests.held = true;
  winner->requests.front().granted = cycle;
  if (winner->trace != nullptr) winner->trace->grant(cycle);
  if (winner->payload != nullptr) winner->link->send_after([&] { pass(*winner); });
}

void Channel::pass(Master& master) {
  Payload& payload = *std::exchange(master.payload, nullptr);
  const Request request = master.requests.front();
  const auto [valid, beats, target, lane, granted] = request;
  const Cycles unhindered = master.eligible();
  master.requests.pop_front();
  if (master.requests.empty()) asking_.erase(place_of(master.index));
  master.slots.pop_front();
  // A read holds the lane ahead of its data, which paces the memory; a write holds it with its
  // data, and reaches the target after the last beat.
  const Cycles free = std::max(granted + beats, master.payload_valid + one_cycle);
  master.asks = lane->requests = {free, true};
  const Cycles passed = writes_ ? free : idle_path::arrival(granted, false, beats);

  const Cycles data_gaps = writes_ ? passed - granted - beats : Cycles{};
  const BurstTimes times{.grant_wait = granted - unhindered,
                         .own_wait = unhindered - valid + data_gaps,
                         .beats = beats,
                         .transit = idle_path::transit};
  if (master.granted.empty()) awaiting_.push_back(&master);
  master.granted.push_back({&payload, request, writes_ ? one_cycle : beats, passed, times});
  master.link->accept(payload, clock_.edge(passed));
  if (writes_) router_.carried(master.index, target, true, granted, free);
  router_.forward(master.index, payload, passed);
}

void Channel::accepted(const Payload& payload, Cycles cycle) {
  for (Master* const master : awaiting_) {
    if (!master->asks.held || master->granted.back().payload != &payload) continue;
    master->asks.release(cycle);
    master->granted.back().request.lane->requests.release(cycle);
    return schedule_grants();
  }
}

Cycles Channel::ready(const Payload& payload, Cycles cycle) {
  for (Master* const master : awaiting_) {
    for (std::size_t i = master->granted.size(); i-- != 0;) {
      Granted& granted = master->granted[i];
      if (granted.payload != &payload) continue;
      granted.ready = cycle;
      if (i == 0) schedule_response(*master);
      return granted.response_beats;
    }
  }
  fail(Failure::protocol_violation, std::string(name()) + ": a target answered no request");
}

inline void Channel::schedule_response(const Master& master) {
  const Cycles first = master.answerable();
  if (first < Cycles::never()) respond_.at(clock_.edge(first));
}

void Channel::schedule_responses() {
  for (const Master* master : awaiting_) schedule_response(*master);
}

void Channel::respond() {
  const Cycles cycle = clock_.cycle_at(Agenda::now());
  const auto rank = [](const Master* master) {
    return std::tuple(-master->priority, master->granted.front().ready, master->index);
  };
  // The best of all is also the best on its own lane.
  while (true) {
    Master* winner = nullptr;
    for (Master* const master : awaiting_) {
      if (master->answerable() > cycle) continue;
      if (winner == nullptr || rank(master) < rank(winner)) winner = master;
    }
    if (winner == nullptr) return schedule_responses();
    winner->link->send_after([&] { respond_to(*winner, cycle); });
    if (lanes_.size() == 1) return;
  }
}

void Channel::respond_to(Master& master, Cycles cycle) {
  const Granted& granted = master.granted.front();
  if (master.trace != nullptr) {
    master.trace->respond(granted.ready + one_cycle, cycle, granted.payload->is_response_ok());
  }
  if (master.times != nullptr) count(master, granted, cycle);
  master.answered = cycle;
  master.hears = granted.request.lane->responses = {cycle + granted.response_beats, true};
  router_.answered(master.index, granted.request.target, *granted.payload, granted.request.beats,
                   master.hears.free);
  master.link->respond(*granted.payload, Agenda::now());
}

void Channel::count(const Master& master, const Granted& granted, Cycles cycle) {
  const auto* const told = granted.payload->get_extension<TargetReady>();
  const Cycles ready = told != nullptr ? told->cycle : granted.ready;
  const Cycles unhindered = std::max(ready + one_cycle, master.hears.free);
  *master.times += granted.times;
  *master.times += {.whole = cycle + granted.response_beats - granted.request.valid,
                    .grant_wait = cycle - unhindered,
                    .own_wait = unhindered - ready - one_cycle,
                    .memory_wait = ready - granted.passed};
}

void Channel::finished(std::size_t master, const sc_time& at) {
  Master& to = masters_[master];
  const Request request = to.granted.front().request;
  to.granted.pop_front();
  if (to.granted.empty()) std::erase(awaiting_, &to);
  const Cycles held = std::max(clock_.cycle_from(at) - to.hears.free, Cycles{});
  if (to.times != nullptr) *to.times += {.whole = held, .own_wait = held};
  const Cycles end = to.hears.free + held;
  to.hears = request.lane->responses = {end};
  if (to.trace != nullptr) to.trace->finish(end);
  if (!writes_) router_.carried(master, request.target, false, to.answered, end);
  to.slots.push_back(end);
  if (to.slots.size() == 1 && !to.requests.empty()) schedule_grant(to);
  schedule_responses();
}

}  // namespace pqvp
