#pragma once

#include <deque>
#include <vector>

#include "models/interconnect/burst_times.hpp"
#include "models/interconnect/burst_trace.hpp"
#include "models/interconnect/bus_config.hpp"
#include "models/interconnect/target_link.hpp"
#include "models/kernel/clock.hpp"

namespace pqvp {

/// The approximately timed half of the bus for one direction: it arbitrates requests, and returns
/// responses. bus.hpp gives the timing.
///
/// Every decision is made at a clock edge from what happened before that edge, so no result depends
/// on the order in which the kernel runs processes.
class Channel final : public sc_core::sc_module {
 public:
  /// Where granted requests go.
  class Router {
   public:
    /// Leads to a call of `ready`, during this one or later.
    virtual void forward(Payload& payload, Cycles cycle) = 0;

   protected:
    ~Router() = default;
  };

  Channel(const sc_core::sc_module_name& name, bool writes, const BusConfig& config,
          const Clock& clock, Router& router);

  /// Masters are numbered in the order of these calls. `trace` and `times` may be null. A burst is
  /// added to `times` as its response begins.
  void add_master(TargetLink& link, int priority, std::uint32_t outstanding, BurstTrace* trace,
                  BurstTimes* times);

  /// Asks for the channel for a write whose payload follows; see write_address.hpp.
  void announce(std::size_t master, const sc_core::sc_time& at, std::uint32_t beats);
  void request(std::size_t master, Payload& payload, const sc_core::sc_time& at);

  /// The target's response is valid from `cycle`. Returns the beats of that response.
  Cycles ready(const Payload& payload, Cycles cycle);

  /// The master has taken the whole response.
  void finished(std::size_t master, const sc_core::sc_time& at);

 private:
  SC_HAS_PROCESS(Channel);

  struct Request {
    Cycles valid;
    Cycles beats;
  };
  struct Granted {
    Payload* payload;
    Cycles response_beats;
    Cycles valid;
    Cycles passed;     ///< when it reached its target
    BurstTimes times;  ///< so far
    Cycles ready = Cycles::never();
  };
  struct Master {
    TargetLink* link;
    int priority;
    BurstTrace* trace;
    BurstTimes* times;
    std::deque<Cycles> slots;      ///< from when each unused place for a request in flight is free
    std::deque<Request> requests;  ///< more than one only if they are announced
    Payload* payload = nullptr;    ///< of the oldest request that has not passed, once it is here
    Cycles payload_valid;
    std::deque<Granted> granted;
    // From when its own last request, and its own last response, no longer hold the channel.
    Cycles requests_free;
    Cycles responses_free;

    [[nodiscard]] Cycles eligible() const;
    [[nodiscard]] Cycles ready() const;
  };

  void grant();
  /// Sends the request that holds the channel on to its target.
  void pass();
  void schedule_grant();
  void respond();
  /// Completes the times of a burst whose response begins in `cycle`.
  static void count(const Master& master, const Granted& granted, Cycles cycle);
  void schedule_response();

  bool writes_;
  std::uint32_t bus_bytes_;
  Arbitration arbitration_;
  Clock clock_;
  Router& router_;
  std::vector<Master> masters_;

  sc_core::sc_event grant_due_;
  Cycles requests_free_;
  std::size_t next_turn_ = 0;
  Master* holder_ = nullptr;  ///< granted, and its payload has yet to come
  Cycles granted_in_;

  sc_core::sc_event response_due_;
  Cycles responses_free_;
  bool responding_ = false;
};

}  // namespace pqvp
