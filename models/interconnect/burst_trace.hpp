#pragma once

#include <deque>
#include <vector>

#include "models/kernel/clock.hpp"
#include "models/kernel/timeline.hpp"

namespace pqvp {

/// Shows one master's bursts in one direction on a timeline. All cycles are the bus's.
///
/// Each burst goes through the five calls in their order, except that `carry` may follow `grant`.
/// Several may be under way; each call is for the oldest that has not had it.
class BurstTrace {
 public:
  BurstTrace(Timeline& timeline, std::string master, bool writes, const Clock& clock);
  BurstTrace(const BurstTrace&) = delete;
  BurstTrace& operator=(const BurstTrace&) = delete;
  ~BurstTrace() = default;

  void request(Cycles valid, Cycles beats);
  void carry(std::uint64_t address, std::uint32_t bytes);
  void grant(Cycles cycle);
  /// The response could have been on the bus in `ready`, and is from `first` on.
  void respond(Cycles ready, Cycles first, bool ok);
  /// `end` is the cycle after its last.
  void finish(Cycles end);

  /// Takes back all that an LT master has done ahead of time, from `cycle` on.
  void cut(Cycles cycle);

 private:
  struct Burst {
    Cycles valid;
    Cycles beats;
    std::vector<Detail> details;
    Cycles granted = Cycles::never();
    Cycles ready = Cycles::never();
    Cycles answered = Cycles::never();
  };
  /// Bursts overlap without nesting, so each takes a track that is free.
  struct Lane {
    Track* track;
    Cycles free;
  };

  Track& take_lane(Cycles from, Cycles to);

  Timeline& timeline_;
  std::string master_;
  bool writes_;
  Clock clock_;
  std::deque<Burst> bursts_;
  // How many of them have had each call.
  std::size_t carried_ = 0;
  std::size_t granted_ = 0;
  std::size_t answered_ = 0;
  std::vector<Lane> lanes_;
};

/// Both null, or neither.
struct MasterTrace {
  BurstTrace* reads = nullptr;
  BurstTrace* writes = nullptr;
};

}  // namespace pqvp
