#pragma once

#include "models/kernel/cycles.hpp"
#include "models/kernel/statistics.hpp"

namespace pqvp {

/// Where the time of a master's bursts went, in cycles of the bus's clock, summed over the bursts.
/// docs/reference/bus.md defines the parts, which add up to `whole`.
struct BurstTimes {
  Cycles whole;
  Cycles grant_wait;
  Cycles own_wait;
  Cycles memory_wait;
  Cycles beats;
  Cycles transit;

  BurstTimes& operator+=(const BurstTimes& other);
  void report(Statistics& out) const;
};

struct MasterTimes {
  BurstTimes reads;
  BurstTimes writes;
};

}  // namespace pqvp
