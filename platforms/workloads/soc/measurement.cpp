#include "platforms/workloads/soc/measurement.hpp"

namespace pqvp::soc {

Measurement::Measurement(const Client& client, std::int64_t warm_up, std::int64_t wanted,
                         std::int64_t turn)
    : client_(&client),
      warm_up_(warm_up),
      wanted_(wanted),
      turn_(turn),
      latencies_(turn == 0 ? wanted : 0) {}

Measurement::Reading Measurement::read() const {
  const auto add = [](std::optional<std::int64_t>& sum, std::optional<std::int64_t> part) {
    sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
  };
  Reading now{.time = sc_core::sc_time_stamp(), .rounds = client_->rounds()};
  for (const PlacedBlock* member : client_->members()) {
    const DeviceWork work = member->work();
    add(now.work.busy, work.busy);
    add(now.work.core, work.core);
    now.traffic += member->block->traffic();
  }
  return now;
}

bool Measurement::add(const sc_core::sc_time& latency) {
  if (!has_begun()) {
    if (--warm_up_ == 0) first_ = read();
    return false;
  }
  if (turn_ == 0 && has_enough()) return false;
  latencies_.add(latency);
  if (++in_turn_ >= turn_) {
    requests_ += std::exchange(in_turn_, 0);
    last_ = read();
  }
  return true;
}

double Measurement::requests_per_second() const {
  if (requests_ == 0) return 0;
  return static_cast<double>(requests_) / (last_.time - first_.time).to_seconds();
}

double Measurement::mean_rounds() const {
  if (requests_ == 0) return 0;
  return static_cast<double>(last_.rounds - first_.rounds) / static_cast<double>(requests_);
}

Statistics Measurement::statistics(const Clock& bus_clock) const {
  Statistics out{{"request", client_->demand().what}, {"requests", requests_}};
  if (requests_ == 0) return out;
  const sc_core::sc_time span = last_.time - first_.time;
  const auto& [read, written] = last_.traffic;
  const auto& [read_before, written_before] = first_.traffic;
  const std::int64_t beats = read.beats - read_before.beats + written.beats - written_before.beats;
  const auto mean = [&](std::int64_t total) {
    return static_cast<double>(total) / static_cast<double>(requests_);
  };
  out.push_back({"requests_per_second", requests_per_second()});
  if (mean_rounds() != 0) out.push_back({"rounds", mean_rounds()});
  const DeviceWork& before = first_.work;
  if (const auto busy = last_.work.busy) {
    const auto& members = client_->members();
    const sc_core::sc_time time = members[0]->clock.edge(Cycles{*busy - before.busy.value_or(0)});
    // A job's cycles all count at its end, so the first may lie partly before the span.
    out.push_back({"busy_share", std::min(1.0, time / span / static_cast<double>(members.size()))});
  }
  out.push_back({"bus_share", share(beats, bus_clock.cycle_from(span) * 2)});
  if (const auto core = last_.work.core) {
    out.push_back({"core_cycles", mean(*core - before.core.value_or(0))});
  }
  out.insert(out.end(), {{"bytes_read", mean(read.bytes - read_before.bytes)},
                         {"bytes_written", mean(written.bytes - written_before.bytes)}});
  return out;
}

}  // namespace pqvp::soc
