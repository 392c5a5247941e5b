#include "platforms/workloads/soc/load.hpp"

#include <algorithm>
#include <cmath>

namespace pqvp::soc {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

/// That measure the capacity: enough to average over contention, and over each device's turns.
constexpr std::int64_t least_full_requests = 200;
constexpr std::int64_t least_full_turns = 16;

std::int64_t oldest_of(const Client& client) { return client.oldest(client.slowest()); }

}  // namespace

Load::Load(const sc_core::sc_module_name& name, std::vector<Client> clients, Processor& processor,
           double rate, std::int64_t quota, std::uint32_t coalesce)
    : sc_module(name), processor_(processor), rate_(rate), quota_(quota) {
  for (Client& client : clients) {
    lead_ = std::max(lead_, 2 * client.slots());
    const Random random(processor.platform.simulation().seed, client.name() + " arrivals");
    queues_.push_back({std::move(client), random});
  }
  const std::int64_t to_fill = std::max(least_full_requests, least_full_turns * lead_);
  for (Queue& queue : queues_) {
    const Client& client = queue.client;
    const std::int64_t members = std::ssize(client.members());
    const std::uint32_t bunch = std::min(coalesce, client.members().front()->queue);
    queue.measurement.emplace(client, rate == 0 ? client.slots() : lead_,
                              rate == 0 ? quota * members : to_fill, members * bunch);
  }
  SC_METHOD(ring_doorbell);
  sensitive << due_;
  dont_initialize();
}

std::optional<sc_time> Load::next_of(const Queue& queue) const {
  if (stage_ == Stage::over) return std::nullopt;
  if (stage_ == Stage::arriving) return queue.arrival;
  const auto is_far_behind = [&](const Queue& other) {
    return other.client.collected() + lead_ <= queue.client.submitted();
  };
  if (rate_ != 0 && std::ranges::any_of(queues_, is_far_behind)) return std::nullopt;
  return sc_time_stamp();
}

void Load::draw_arrival(Queue& queue) const {
  queue.arrival += sc_time(-std::log1p(-queue.random.fraction()) / rate_, sc_core::SC_SEC);
}

bool Load::take(Queue& queue, std::size_t member) {
  const auto arrival = next_of(queue);
  if (!arrival || *arrival > sc_time_stamp()) {
    queue.hungry = true;
    ring_doorbell();
    return false;
  }
  if (held_++ == 0) empty_until_ = sc_time_stamp();
  queue.client.submit(processor_.cpu, member, *arrival);
  if (stage_ == Stage::arriving) draw_arrival(queue);
  return true;
}

void Load::end(Queue& queue, std::size_t member) {
  const sc_time latency = sc_time_stamp() - queue.client.collect(processor_.cpu, member);
  --held_;
  if (stage_ == Stage::over) return;
  Measurement& measurement = queue.measurement.value();
  if (measurement.add(latency)) {
    latencies_.add(latency);
    if (measurement.is_between_turns()) last_counts_ = processor_.cpu.counts();
  } else if (!first_counts_ && measurement.has_begun()) {
    first_counts_ = last_counts_ = processor_.cpu.counts();
  }
  if (std::ranges::all_of(queues_, [](auto& each) { return each.measurement->has_enough(); })) {
    end_stage(queue);
  }
  ring_doorbell();
}

void Load::end_stage(const Queue& last) {
  if (stage_ == Stage::full && rate_ != 0)
    capacity_ = last.measurement.value().requests_per_second();
  if (stage_ == Stage::arriving || rate_ == 0 || is_overloaded()) {
    stage_ = Stage::over;
    return;
  }
  stage_ = Stage::arriving;
  latencies_ = Latencies(quota_, std::ssize(queues_));
  first_counts_.reset();
  for (Queue& queue : queues_) {
    const std::int64_t warm_up = queue.client.slots() + (quota_ / Latencies::batches);
    queue.measurement.emplace(queue.client, warm_up, quota_, 0);
    queue.arrival = sc_time_stamp();
    draw_arrival(queue);
  }
}

void Load::ring_doorbell() {
  std::optional<sc_time>& next = processor_.doorbell;
  next.reset();
  for (Queue& queue : queues_) {
    const auto arrival = queue.hungry ? next_of(queue) : std::nullopt;
    if (!arrival) continue;
    if (*arrival > sc_time_stamp()) {
      next = std::min(*arrival, next.value_or(*arrival));
      continue;
    }
    queue.hungry = false;
    processor_.clint.ring();
  }
  if (next) due_.notify(*next - sc_time_stamp());
}

const Client& Load::slowest() const {
  const auto oldest = [](const Queue& queue) { return oldest_of(queue.client); };
  return std::ranges::min_element(queues_, {}, oldest)->client;
}

std::int64_t Load::progress() const {
  // To wait for an arrival is no hang.
  const sc_time& empty = held_ == 0 && processor_.doorbell ? sc_time_stamp() : empty_until_;
  return oldest_of(slowest()) + static_cast<std::int64_t>(empty.value());
}

double Load::cpu_share() const {
  if (!first_counts_ || last_counts_.cycles == first_counts_->cycles) return 0;
  return 1 - share(last_counts_.sleep_cycles - first_counts_->sleep_cycles,
                   Cycles{last_counts_.cycles - first_counts_->cycles});
}

}  // namespace pqvp::soc
