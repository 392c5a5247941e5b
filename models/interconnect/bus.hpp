#pragma once

#include "models/interconnect/channel.hpp"
#include "models/interconnect/interconnect.hpp"

namespace pqvp {

/// A shared, pipelined bus with a read channel and a write channel.
///
/// Timing, in bus cycles. A phase at edge k is "valid in cycle k"; one between edges waits for the
/// next.
///
/// - A channel grants one request at a time, and is then taken for as many cycles as it has beats.
/// - A read valid in cycle r is accepted (END_REQ) and reaches its target in r + 1.
/// - A write valid in r passes its b beats from r on, and is accepted and reaches its target in the
///   cycle after the last: r + b. If it was announced, r is the announcement's cycle, and it holds
///   the channel until its BEGIN_REQ has come too.
/// - A response valid in v reaches the master (BEGIN_RESP) in v + 1. Each master gets its responses
///   in the order of its requests. Between masters priority counts, if it does for requests, and
///   then who has waited longest.
/// - A read response holds the channel for its beats, a write response for one cycle, and either
///   until the master's END_RESP if that is later. END_RESP marks the end of the last beat.
class Bus final : public Interconnect, private Channel::Router {
 public:
  Bus(const sc_core::sc_module_name& name, const BusConfig& config, const Clock& clock)
      : Interconnect(name, config, clock),
        reads_("reads", false, config, clock, *this),
        writes_("writes", true, config, clock, *this) {}

 private:
  Channel& channel_of(const Payload& payload) { return payload.is_write() ? writes_ : reads_; }

  void admit(TargetLink& link, const MasterOptions& options) override {
    const auto& [priority, outstanding, trace, times] = options;
    reads_.add_master(link, priority, outstanding, trace.reads, times ? &times->reads : nullptr);
    writes_.add_master(link, priority, outstanding, trace.writes, times ? &times->writes : nullptr);
  }
  void announce(std::size_t master, const sc_core::sc_time& at, std::uint32_t beats) override {
    writes_.announce(master, at, beats);
  }
  void request(std::size_t master, Payload& payload, const sc_core::sc_time& at) override {
    channel_of(payload).request(master, payload, at);
  }
  void forward(Payload& payload, Cycles cycle) override { Interconnect::forward(payload, cycle); }
  Cycles ready(const Payload& payload, Cycles cycle) override {
    return channel_of(payload).ready(payload, cycle);
  }
  void finished(std::size_t master, const Payload& payload, const sc_core::sc_time& at) override {
    channel_of(payload).finished(master, at);
  }

  Channel reads_;
  Channel writes_;
};

}  // namespace pqvp
