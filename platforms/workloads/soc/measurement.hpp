#pragma once

#include "platforms/workloads/soc/client.hpp"
#include "platforms/workloads/soc/latencies.hpp"

namespace pqvp::soc {

/// A pool's figures over a stretch of its requests, from the end of one to the end of a later one.
class Measurement {
 public:
  /// It begins at the end of the next `warm_up`, of which there is at least one. Under random
  /// arrivals `turn` is 0: it ends after `wanted` more, and gives confidence intervals. A full pool
  /// ends its requests in bunches, which repeat after `turn`; then it takes whole turns, and goes
  /// on beyond `wanted`.
  Measurement(const Client& client, std::int64_t warm_up, std::int64_t wanted, std::int64_t turn);

  /// A request has ended just now. Gives whether it counts.
  bool add(const sc_core::sc_time& latency);

  [[nodiscard]] bool has_begun() const { return warm_up_ == 0; }
  [[nodiscard]] bool is_between_turns() const { return in_turn_ == 0; }
  [[nodiscard]] bool has_enough() const { return requests_ >= wanted_; }
  [[nodiscard]] std::int64_t requests() const { return requests_; }
  [[nodiscard]] double requests_per_second() const;
  /// Of a request; 0 unless they sign.
  [[nodiscard]] double mean_rounds() const;
  [[nodiscard]] const Latencies& latencies() const { return latencies_; }
  /// All but those.
  [[nodiscard]] Statistics statistics(const Clock& bus_clock) const;

 private:
  /// The sum of the members' totals.
  struct Reading {
    sc_core::sc_time time;
    DeviceWork work;
    MasterTraffic traffic;
    std::int64_t rounds = 0;
  };

  [[nodiscard]] Reading read() const;

  const Client* client_;
  std::int64_t warm_up_;
  std::int64_t wanted_;
  std::int64_t turn_;
  std::int64_t in_turn_ = 0;  ///< requests that do not count yet
  std::int64_t requests_ = 0;
  Reading first_;
  Reading last_;
  Latencies latencies_;
};

}  // namespace pqvp::soc
