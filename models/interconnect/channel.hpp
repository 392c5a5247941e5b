#pragma once

#include <algorithm>
#include <climits>
#include <deque>
#include <vector>

#include "models/interconnect/burst_times.hpp"
#include "models/interconnect/burst_trace.hpp"
#include "models/interconnect/bus_config.hpp"
#include "models/interconnect/target_link.hpp"
#include "models/kernel/agenda.hpp"
#include "models/kernel/fifo.hpp"

namespace pqvp {

/// The approximately timed half of the interconnect for one direction: it arbitrates requests, and
/// returns responses. interconnect.hpp gives the timing.
///
/// A lane is one set of wires with its arbiters. A shared bus has one, and a crossbar one for each
/// target. Every decision is made at a clock edge from what happened before that edge, so no result
/// depends on the order in which the kernel runs processes.
class Channel final : public sc_core::sc_module {
 public:
  /// Where granted requests go. Targets are numbered as in an AddressMap, with `none` for a hole.
  class Router {
   public:
    [[nodiscard]] virtual std::size_t target_at(std::uint64_t address) const = 0;
    /// Leads to calls of `accepted` and `ready`, during this one or later.
    virtual void forward(std::size_t master, Payload& payload, Cycles cycle) = 0;
    /// The master's data was on the target's wires from one cycle until before the other.
    virtual void carried(std::size_t master, std::size_t target, bool write, Cycles from,
                         Cycles to) = 0;
    /// A burst's response begins, and ends no earlier than before `end`.
    virtual void answered(std::size_t master, std::size_t target, const Payload& payload,
                          Cycles beats, Cycles end) = 0;

   protected:
    ~Router() = default;
  };

  Channel(const sc_core::sc_module_name& name, bool writes, const BusConfig& config,
          const Clock& clock, Router& router);

  /// Masters are numbered in the order of these calls. `trace` and `times` may be null. A burst is
  /// added to `times` as its response begins.
  void add_master(TargetLink& link, int priority, std::uint32_t outstanding, BurstTrace* trace,
                  BurstTimes* times);
  void add_target();

  /// Asks for the channel for a write whose payload follows; see write_address.hpp.
  void announce(std::size_t master, const sc_core::sc_time& at, std::uint64_t address,
                std::uint32_t beats);
  void request(std::size_t master, Payload& payload, const sc_core::sc_time& at);

  /// The target has taken the request in `cycle`.
  void accepted(const Payload& payload, Cycles cycle);
  /// The target's response is valid from `cycle`. Returns the beats of that response.
  Cycles ready(const Payload& payload, Cycles cycle);

  /// The master has taken the whole response.
  void finished(std::size_t master, const sc_core::sc_time& at);

  /// Whether this holds for the number of each master that has a burst in the channel.
  template <typename Predicate>
  [[nodiscard]] bool all_users(Predicate holds) const {
    return std::ranges::all_of(asking_, holds, &Master::index) &&
           std::ranges::all_of(awaiting_, holds, &Master::index);
  }

 private:
  /// From when wires are free: those of a lane, or a master's own.
  struct Wires {
    Cycles free;
    bool held = false;  ///< until a cycle that is not yet known

    [[nodiscard]] Cycles next() const { return held ? Cycles::never() : free; }
    void release(Cycles cycle) { *this = {std::max(free, cycle)}; }
  };
  struct Lane {
    Wires requests;
    Wires responses;
    std::size_t next_turn = 0;
  };
  struct Request {
    Cycles valid;
    Cycles beats;
    std::size_t target;
    Lane* lane;
    Cycles granted = Cycles::never();
  };
  struct Granted {
    Payload* payload;
    Request request;
    Cycles response_beats;
    Cycles passed;     ///< when it reached its target
    BurstTimes times;  ///< so far
    Cycles ready = Cycles::never();
  };
  struct Master {
    std::size_t index;
    TargetLink* link;
    int priority;  ///< 0 unless priorities count
    BurstTrace* trace;
    BurstTimes* times;
    Fifo<Cycles> slots;          ///< from when each unused place for a request in flight is free
    Fifo<Request> requests;      ///< more than one only if they are announced
    Payload* payload = nullptr;  ///< of the oldest request that has not passed, once it is here
    Cycles payload_valid;
    Fifo<Granted> granted;  ///< until the response has ended
    Cycles answered;        ///< the first cycle of the last response
    Wires asks;
    Wires hears;

    /// The first cycle for its next grant, were it alone. These two need a request.
    [[nodiscard]] Cycles eligible() const;
    [[nodiscard]] Cycles grantable() const;
    /// This needs one that was granted.
    [[nodiscard]] Cycles answerable() const;
  };

  void grant();
  void grant_lane(Lane& lane, Cycles cycle);
  /// Sends a master's request, which holds its lane, on to its target.
  void pass(Master& master);
  void schedule_grant(const Master& master);
  void schedule_grants();
  void respond();
  void respond_to(Master& master, Cycles cycle);
  /// Completes the times of a burst whose response begins in `cycle`.
  static void count(const Master& master, const Granted& granted, Cycles cycle);
  void schedule_response(const Master& master);
  void schedule_responses();
  /// In `asking_`: of the first master with this index or a higher one.
  std::vector<Master*>::iterator place_of(std::size_t index);

  bool writes_;
  std::uint32_t bus_bytes_;
  Arbitration arbitration_;
  Topology topology_;
  Clock clock_;
  Router& router_;
  std::vector<Master> masters_;
  std::deque<Lane> lanes_{1};  ///< on a crossbar the first is for addresses where nothing answers
  int top_priority_ = INT_MIN;
  std::vector<Master*> asking_;    ///< the masters that have `requests`, by index
  std::vector<Master*> awaiting_;  ///< those that have `granted` ones
  Task grant_{Task::Of::bus, [this] { grant(); }};
  Task respond_{Task::Of::bus, [this] { respond(); }};
};

}  // namespace pqvp
