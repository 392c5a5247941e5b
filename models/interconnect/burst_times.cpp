#include "models/interconnect/burst_times.hpp"

namespace pqvp {

BurstTimes& BurstTimes::operator+=(const BurstTimes& other) {
  whole += other.whole;
  grant_wait += other.grant_wait;
  own_wait += other.own_wait;
  memory_wait += other.memory_wait;
  beats += other.beats;
  transit += other.transit;
  return *this;
}

void BurstTimes::report(Statistics& out) const {
  const auto add = [&](const char* name, Cycles value, const char* help) {
    out.push_back({name, value.count(), "cycles", help});
  };
  add("burst_cycles", whole,
      "Bus cycles from each burst's request to its end, summed. Absent, with its parts, where "
      "LT cannot know them.");
  add("grant_wait_cycles", grant_wait, "Of those, waiting for a channel behind other masters.");
  add("own_wait_cycles", own_wait,
      "Of those, waiting for the master itself: its earlier bursts, its limit of bursts in "
      "flight, or its own data.");
  add("memory_wait_cycles", memory_wait, "Of those, waiting for the memory or other target.");
  add("beat_cycles", beats, "Of those, moving the burst's own beats.");
  add("transit_cycles", transit, "Of those, in the bus's registers: two for each burst.");
}

}  // namespace pqvp
