#include "models/interconnect/channel.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "models/interconnect/idle_path.hpp"
#include "models/interconnect/target_ready.hpp"
#include "models/kernel/failure.hpp"

namespace pqvp {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

Cycles Channel::Master::eligible() const {
  if (requests.empty() || slots.empty()) return Cycles::never();
  return std::max(requests.front().valid, slots.front());
}

Cycles Channel::Master::ready() const {
  return granted.empty() ? Cycles::never() : granted.front().ready;
}

Channel::Channel(const sc_core::sc_module_name& name, bool writes, const BusConfig& config,
                 const Clock& clock, Router& router)
    : sc_module(name),
      writes_(writes),
      bus_bytes_(config.bytes()),
      arbitration_(config.arbitration),
      clock_(clock),
      router_(router) {
  SC_METHOD(grant);
  sensitive << grant_due_;
  dont_initialize();
  SC_METHOD(respond);
  sensitive << response_due_;
  dont_initialize();
}

void Channel::add_master(TargetLink& link, int priority, std::uint32_t outstanding,
                         BurstTrace* trace, BurstTimes* times) {
  masters_.push_back({.link = &link,
                      .priority = priority,
                      .trace = trace,
                      .times = times,
                      .slots = std::deque<Cycles>(outstanding)});
}

void Channel::announce(std::size_t master, const sc_time& at, std::uint32_t beats) {
  Master& from = masters_[master];
  const Request request{clock_.cycle_from(at), Cycles{std::max(beats, 1U)}};
  from.requests.push_back(request);
  if (from.trace != nullptr) from.trace->request(request.valid, request.beats);
  schedule_grant();
}

void Channel::request(std::size_t master, Payload& payload, const sc_time& at) {
  Master& from = masters_[master];
  from.payload = &payload;
  from.payload_valid = clock_.cycle_from(at);
  if (from.requests.empty()) {
    announce(master, at, beats_of(payload.get_address(), payload.get_data_length(), bus_bytes_));
  }
  if (from.trace != nullptr) from.trace->carry(payload.get_address(), payload.get_data_length());
  if (holder_ == &from) pass();
}

void Channel::schedule_grant() {
  if (holder_ != nullptr) return;
  Cycles first = Cycles::never();
  for (const Master& master : masters_) first = std::min(first, master.eligible());
  if (first == Cycles::never()) return;
  grant_due_.notify(clock_.until(std::max(first, requests_free_) + one_cycle));
}

void Channel::grant() {
  // A process that ran earlier at this edge may have asked for this very grant again.
  grant_due_.cancel();
  const Cycles cycle = clock_.cycle_at(sc_time_stamp()) - one_cycle;
  const std::size_t count = masters_.size();
  std::size_t winner = count;
  for (std::size_t turn = next_turn_; turn < next_turn_ + count; ++turn) {
    const std::size_t i = turn < count ? turn : turn - count;
    if (masters_[i].eligible() > cycle) continue;
    if (winner == count || (arbitration_ == Arbitration::priority &&
                            masters_[i].priority > masters_[winner].priority)) {
      winner = i;
    }
  }
  next_turn_ = winner + 1 == count ? 0 : winner + 1;

  holder_ = &masters_[winner];
  granted_in_ = cycle;
  if (holder_->trace != nullptr) holder_->trace->grant(cycle);
  if (holder_->payload != nullptr) pass();
}

void Channel::pass() {
  Master& master = *std::exchange(holder_, nullptr);
  Payload& payload = *std::exchange(master.payload, nullptr);
  const auto [valid, beats] = master.requests.front();
  // Alone on the bus from here on, it would have been granted in this cycle.
  const Cycles unhindered = std::max(master.eligible(), master.requests_free);
  master.requests.pop_front();
  master.slots.pop_front();
  // A read holds the channel ahead of its data, which paces the memory; a write holds it with its
  // data, and reaches the target after the last beat.
  requests_free_ = std::max(granted_in_ + beats, master.payload_valid + one_cycle);
  const Cycles passed = writes_ ? requests_free_ : idle_path::arrival(granted_in_, false, beats);
  master.requests_free = requests_free_;

  const Cycles data_gaps = writes_ ? passed - granted_in_ - beats : Cycles{};
  const BurstTimes times{.grant_wait = granted_in_ - unhindered,
                         .own_wait = unhindered - valid + data_gaps,
                         .beats = beats,
                         .transit = idle_path::transit};
  master.granted.push_back({&payload, writes_ ? one_cycle : beats, valid, passed, times});
  master.link->accept(payload, clock_.edge(passed));
  router_.forward(payload, passed);
  schedule_grant();
}

Cycles Channel::ready(const Payload& payload, Cycles cycle) {
  for (Master& master : masters_) {
    const auto found = std::ranges::find(master.granted, &payload, &Granted::payload);
    if (found == master.granted.end()) continue;
    found->ready = cycle;
    if (found == master.granted.begin()) schedule_response();
    return found->response_beats;
  }
  fail(Failure::protocol_violation, std::string(name()) + ": a target answered no request");
}

void Channel::schedule_response() {
  if (responding_) return;
  const Cycles first = std::ranges::min_element(masters_, {}, &Master::ready)->ready();
  if (first == Cycles::never()) return;
  response_due_.notify(
      clock_.until(std::max(first + idle_path::response_register, responses_free_)));
}

void Channel::respond() {
  response_due_.cancel();  // as in grant()
  const Cycles cycle = clock_.cycle_at(sc_time_stamp());
  const auto rank = [&](const Master& m) {
    const int priority = arbitration_ == Arbitration::priority ? m.priority : 0;
    return std::tuple(m.ready() >= cycle, -priority, m.ready());
  };
  Master& master = *std::ranges::min_element(masters_, {}, rank);
  const Granted granted = master.granted.front();
  master.granted.pop_front();
  responding_ = true;
  responses_free_ = cycle + granted.response_beats;
  if (master.trace != nullptr) {
    master.trace->respond(granted.ready + one_cycle, cycle, granted.payload->is_response_ok());
  }
  if (master.times != nullptr) count(master, granted, cycle);
  master.link->respond(*granted.payload, sc_time_stamp());
}

void Channel::count(const Master& master, const Granted& granted, Cycles cycle) {
  const auto* const told = granted.payload->get_extension<TargetReady>();
  const Cycles ready = told != nullptr ? told->cycle : granted.ready;
  const Cycles unhindered = std::max(ready + one_cycle, master.responses_free);
  *master.times += granted.times;
  *master.times += {.whole = cycle + granted.response_beats - granted.valid,
                    .grant_wait = cycle - unhindered,
                    .own_wait = unhindered - ready - one_cycle,
                    .memory_wait = ready - granted.passed};
}

void Channel::finished(std::size_t master, const sc_time& at) {
  responding_ = false;
  Master& to = masters_[master];
  if (const Cycles held = clock_.cycle_from(at) - responses_free_; held > Cycles{}) {
    responses_free_ += held;
    if (to.times != nullptr) *to.times += {.whole = held, .own_wait = held};
  }
  to.responses_free = responses_free_;
  if (to.trace != nullptr) to.trace->finish(responses_free_);
  to.slots.push_back(responses_free_);
  if (to.slots.size() == 1) schedule_grant();
  schedule_response();
}

}  // namespace pqvp
