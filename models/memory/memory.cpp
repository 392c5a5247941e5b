#include "models/memory/memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/interconnect/target_ready.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp {

using sc_core::sc_time;

void Memory::Config::declare(Parameters& p) {
  p.size("size", size, {1, std::int64_t{1} << 31}, "Capacity.");
  p.integer("latency", latency, {0, 10'000}, "cycles",
            "Bus cycles from a request to its first beat or its write response.");
  p.boolean("dmi", dmi, "Whether LT masters may use a direct pointer. It changes no result.");
  rows.declare(p);
}

Memory::Memory(const sc_core::sc_module_name& name, const Config& config, const Clock& clock,
               std::uint32_t bus_bytes)
    : sc_module(name),
      config_(config),
      clock_(clock),
      bus_bytes_(bus_bytes),
      // calloc leaves untouched pages unmapped, so a large memory costs only what is used.
      bytes_(static_cast<std::uint8_t*>(std::calloc(config.size, 1))),
      banks_(config.rows, bus_bytes) {
  config.rows.check();
  if (!bytes_) throw InputError("size", "is more than this machine can allocate; lower it");
  read_socket.bind(reads_.socket);
  write_socket.bind(writes_.socket);
  SC_METHOD(serve_what_has_arrived);
  sensitive << arrived_;
  dont_initialize();
}

BankCounts Memory::bank_counts() const {
  BankCounts sum = banks_.counts();
  for (const auto& [master, own] : own_banks_) sum += own.counts();
  return sum;
}

bool Memory::banks_were_split() const { return banks_.counts().misses != 0 && !own_banks_.empty(); }

Cycles Memory::least_latency() const {
  return Cycles{config_.latency + (has_banks() ? config_.rows.row_hit : 0)};
}

Cycles Memory::serve(Banks& banks, const Payload& payload, Cycles arrival) const {
  if (!payload.is_response_ok()) return arrival + least_latency();
  return Cycles{config_.latency} +
         banks.serve({arrival, payload.get_address(), payload.get_data_length()});
}

void Memory::on_request(TargetLink& link, Payload& payload, const sc_time& at) {
  payload.set_response_status(access(payload));
  link.accept(payload, at);
  timed_ = true;
  const Cycles arrival = clock_.cycle_from(at);
  if (!has_banks()) return link.respond(payload, clock_.edge(arrival + least_latency()));
  // Requests come ahead of their time and in any order. Only at the end of a cycle are all of its
  // arrivals known, which is early enough because a row hit takes at least one.
  waiting_.insert({{arrival, payload.is_write()}, {&link, &payload}});
  arrived_.notify(clock_.until(arrival + one_cycle));
}

void Memory::serve_what_has_arrived() {
  const Cycles now = clock_.cycle_at(sc_core::sc_time_stamp());
  for (auto next = waiting_.begin(); next != waiting_.end(); next = waiting_.erase(next)) {
    const Cycles arrival = next->first.first;
    if (arrival >= now) return arrived_.notify(clock_.until(arrival + one_cycle));
    const auto [link, payload] = next->second;
    const Cycles ready = serve(banks_, *payload, arrival);
    payload->set_auto_extension(std::make_unique<TargetReady>(ready).release());
    link->respond(*payload, clock_.edge(ready));
  }
}

Banks& Memory::banks_of(const LooseMaster& master) {
  const LooseMaster* const owner = take_turns_ ? nullptr : &master;
  Banks& banks = own_banks_.try_emplace(owner, config_.rows, bus_bytes_).first->second;
  if (std::exchange(retractions_[&master], master.retractions) != master.retractions) {
    banks.cancel_bookings();
  }
  return banks;
}

void Memory::on_blocking(Payload& payload, sc_time& delay) {
  payload.set_response_status(access(payload));
  const auto* const loose = payload.get_extension<LooseMaster>();
  timed_ |= loose != nullptr;
  const auto* const master = has_banks() ? loose : nullptr;
  payload.set_dmi_allowed(config_.dmi && master == nullptr);
  const Cycles arrival = clock_.cycle_from(sc_core::sc_time_stamp() + delay);
  delay = clock_.until(master != nullptr ? serve(banks_of(*master), payload, arrival)
                                         : arrival + least_latency());
}

bool Memory::on_direct(Payload& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.set_start_address(0);
  dmi.set_end_address(config_.size - 1);
  dmi.allow_read_write();
  if (!config_.dmi) return false;
  dmi.set_dmi_ptr(bytes_.get());
  dmi.set_read_latency(clock_.edge(least_latency()));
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
