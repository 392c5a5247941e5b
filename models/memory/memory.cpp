#include "models/memory/memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/interconnect/target_ready.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp {

using sc_core::sc_time;

Memory::Memory(const sc_core::sc_module_name& name, const Config& config, const Crossing& crossing,
               std::uint32_t bus_bytes)
    : sc_module(name),
      config_(config),
      crossing_(crossing),
      clock_(crossing.bus()),
      bus_bytes_(bus_bytes),
      paced_(config.is_dram() || crossing.buffers() || config.bytes(bus_bytes) < bus_bytes),
      // calloc leaves untouched pages unmapped, so a large memory costs only what is used.
      bytes_(static_cast<std::uint8_t*>(std::calloc(config.size, 1))),
      timing_(config, crossing, bus_bytes) {
  if (!bytes_) throw InputError("size", "is more than this machine can allocate; lower it");
  read_socket.bind(reads_.link.socket);
  write_socket.bind(writes_.link.socket);
}

MemoryTiming::Counts Memory::counts() const {
  MemoryTiming::Counts sum = timing_.counts();
  for (const auto& [master, own] : loose_) sum += own.counts();
  return sum;
}

bool Memory::was_exact() const {
  return (loose_.empty() || admitted_ == 0) &&
         std::ranges::all_of(loose_, [](const auto& own) { return own.second.is_exact(); });
}

bool Memory::paces(const Payload& payload) const {
  return paced_ && payload.is_response_ok() && payload.get_data_length() != 0;
}

Transfer Memory::transfer_of(const Payload& payload) const {
  const std::uint64_t address = payload.get_address();
  const std::uint32_t bytes = payload.get_data_length();
  return {payload.is_write(), address, bytes, beats_of(address, bytes, bus_bytes_)};
}

void Memory::on_request(TargetLink& link, Payload& payload, const sc_time& at) {
  payload.set_response_status(access(payload));
  timed_ = true;
  if (!paces(payload)) {
    link.accept(payload, at);
    return link.respond(payload, clock_.edge(clock_.cycle_from(at) + least_latency_));
  }
  Entrance& entrance = &link == &reads_.link ? reads_ : writes_;
  entrance.waiting = &payload;
  entrance.arrival = clock_.cycle_from(at);
  admit(entrance);
  answer_what_is_settled();
}

void Memory::admit(Entrance& entrance) {
  if (entrance.waiting == nullptr || entrance.places.empty()) return;
  Payload& payload = *std::exchange(entrance.waiting, nullptr);
  const Cycles arrival = std::max(entrance.arrival, entrance.places.front());
  entrance.places.pop_front();
  entrance.link.accept(payload, clock_.edge(arrival));
  held_[admitted_] = {&entrance, &payload};
  timing_.submit(transfer_of(payload), arrival, admitted_++);
}

/// Requests come ahead of their time and in any order. Only at the end of a cycle are all of its
/// arrivals known, which is early enough because a row hit takes at least one.
void Memory::answer_what_is_settled() {
  const Cycles now = clock_.cycle_at(Agenda::now());
  while (const auto answer = timing_.next(now)) {
    const auto [entrance, payload] = held_.extract(answer->tag).mapped();
    payload->set_auto_extension(std::make_unique<TargetReady>(answer->ready).release());
    entrance->link.respond(*payload, clock_.edge(answer->ready));
    entrance->places.push_back(answer->ready);
    admit(*entrance);
  }
  if (const Cycles due = timing_.due(); due != Cycles::never()) answer_.at(clock_.edge(due));
}

LooseTiming& Memory::timing_of(const LooseMaster& master) {
  const LooseMaster* const owner = take_turns_ ? nullptr : &master;
  if (!loose_.contains(owner)) {
    loose_.try_emplace(owner, MemoryTiming(config_, crossing_, bus_bytes_), config_.queue);
  }
  LooseTiming& timing = loose_.at(owner);
  if (std::exchange(retractions_[&master], master.retractions) != master.retractions) {
    timing.cancel();
  }
  return timing;
}

void Memory::on_blocking(Payload& payload, sc_time& delay) {
  payload.set_response_status(access(payload));
  const auto* const loose = payload.get_extension<LooseMaster>();
  timed_ |= loose != nullptr;
  payload.set_dmi_allowed(config_.dmi && (loose == nullptr || !paced_));
  const Cycles arrival = clock_.cycle_from(sc_core::sc_time_stamp() + delay);
  delay = clock_.until(loose != nullptr && paces(payload)
                           ? timing_of(*loose).serve(transfer_of(payload), arrival)
                           : arrival + least_latency_);
}

bool Memory::on_direct(Payload& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.set_start_address(0);
  dmi.set_end_address(config_.size - 1);
  dmi.allow_read_write();
  if (!config_.dmi) return false;
  dmi.set_dmi_ptr(bytes_.get());
  dmi.set_read_latency(clock_.edge(least_latency_));
  dmi.set_write_latency(dmi.get_read_latency());
  return true;
}

unsigned Memory::on_debug(Payload& payload) {
  if (payload.get_address() >= config_.size) return 0;
  const auto bytes = static_cast<unsigned>(
      std::min<std::uint64_t>(payload.get_data_length(), config_.size - payload.get_address()));
  copy(payload, bytes);
  return bytes;
}

void Memory::copy(Payload& payload, unsigned bytes) {
  std::uint8_t* const here = bytes_.get() + payload.get_address();
  if (bytes == 0) return;
  if (payload.is_read()) std::memcpy(payload.get_data_ptr(), here, bytes);
  if (payload.is_write()) std::memcpy(here, payload.get_data_ptr(), bytes);
}

tlm::tlm_response_status Memory::access(Payload& payload) {
  const std::uint64_t address = payload.get_address();
  const unsigned length = payload.get_data_length();
  if (payload.get_streaming_width() < length) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (address >= config_.size || length > config_.size - address) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  const std::uint8_t* const enables = payload.get_byte_enable_ptr();
  if (enables == nullptr) {
    copy(payload, length);
    return tlm::TLM_OK_RESPONSE;
  }
  const unsigned period = payload.get_byte_enable_length();
  if (period == 0) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  std::uint8_t* const here = bytes_.get() + address;
  std::uint8_t* const there = payload.get_data_ptr();
  for (unsigned i = 0; i < length; ++i) {
    if (enables[i % period] != TLM_BYTE_ENABLED) continue;
    if (payload.is_read()) there[i] = here[i];
    if (payload.is_write()) here[i] = there[i];
  }
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace pqvp
