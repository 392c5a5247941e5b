#include "models/interconnect/interconnect.hpp"

#include <algorithm>

#include "models/interconnect/idle_path.hpp"

namespace pqvp {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

class Interconnect::MasterPort final : TargetLink::Client, public WriteAddress {
 public:
  MasterPort(const std::string& name, Interconnect& bus, std::size_t index, MasterTrace trace)
      : link(name.c_str(), *this), bus_(bus), index_(index), trace_(trace) {}

  void announce(const sc_time& at, std::uint32_t beats) override {
    bus_.announce(index_, at, beats);
  }

  TargetLink link;

 private:
  void on_request(TargetLink& /*link*/, Payload& payload, const sc_time& at) override {
    bus_.request(index_, payload, at);
  }
  void on_finished(Payload& payload, const sc_time& at) override {
    bus_.finished(index_, payload, at);
  }
  void on_blocking(Payload& payload, sc_time& delay) override {
    bus_.blocking(payload, delay, payload.is_write() ? trace_.writes : trace_.reads);
  }
  bool on_direct(Payload& payload, tlm::tlm_dmi& dmi) override { return bus_.direct(payload, dmi); }
  unsigned on_debug(Payload& payload) override { return bus_.debug(payload); }

  Interconnect& bus_;
  std::size_t index_;
  MasterTrace trace_;
};

class Interconnect::TargetPort final : InitiatorLink::Client {
 public:
  TargetPort(const std::string& name, Interconnect& bus, Window window, bool split)
      : bus_(bus), window_(std::move(window)), link_(name.c_str(), *this) {
    if (split) write_link_.emplace((name + "_write").c_str(), static_cast<Client&>(*this));
  }

  InitiatorLink& link(bool write) { return write && write_link_ ? *write_link_ : link_; }

 private:
  // The bus buffers responses, so a slow master holds the channel but never the target.
  void on_response(Payload& payload, const sc_time& at) override {
    const Cycles valid = bus_.clock_.cycle_from(at);
    const Cycles beats = bus_.ready(payload, valid);
    link(payload.is_write()).finish(payload, bus_.clock_.edge(valid + beats));
  }
  void on_invalidate(std::uint64_t first, std::uint64_t last) override {
    bus_.invalidate(window_, first, last);
  }

  Interconnect& bus_;
  Window window_;
  InitiatorLink link_;
  std::optional<InitiatorLink> write_link_;
};

Interconnect::Interconnect(const sc_core::sc_module_name& name, BusConfig config,
                           const Clock& clock)
    : sc_module(name), config_(std::move(config)), clock_(clock) {}

Interconnect::~Interconnect() = default;

TargetSocket& Interconnect::add_master(const std::string& name, MasterOptions options) {
  const std::string port_name = sc_core::sc_gen_unique_name((basename() + ("_" + name)).c_str());
  masters_.push_back(
      std::make_unique<MasterPort>(port_name, *this, masters_.size(), options.trace));
  TargetLink& link = masters_.back()->link;
  if (options.outstanding == 0) options.outstanding = config_.outstanding;
  admit(link, options);
  return link.socket;
}

WriteAddress& Interconnect::write_address(const TargetSocket& socket) {
  return **std::ranges::find(masters_, &socket, [](auto& port) { return &port->link.socket; });
}

Interconnect::TargetPort& Interconnect::add_port(const Window& window, bool split) {
  map_.add(window);
  const std::string port_name =
      sc_core::sc_gen_unique_name((basename() + ("_" + window.name)).c_str());
  return *targets_.emplace_back(std::make_unique<TargetPort>(port_name, *this, window, split));
}

InitiatorSocket& Interconnect::add_target(const Window& window) {
  return add_port(window, false).link(false).socket;
}

Interconnect::TargetSockets Interconnect::add_split_target(const Window& window) {
  TargetPort& port = add_port(window, true);
  return {port.link(false).socket, port.link(true).socket};
}

InitiatorLink* Interconnect::route(Payload& payload) {
  const unsigned streamed = payload.get_streaming_width();
  const unsigned length = payload.get_data_length();
  const auto index =
      map_.find(payload.get_address(), streamed != 0 ? std::min(streamed, length) : length);
  const bool fails = config_.fails(payload.get_address(), length);
  injected_error_ |= fails;
  if (index == AddressMap::none || fails) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return nullptr;
  }
  payload.set_address(payload.get_address() - map_[index].base);
  return &targets_[index]->link(payload.is_write());
}

void Interconnect::forward(Payload& payload, Cycles cycle) {
  if (InitiatorLink* target = route(payload)) {
    target->request(payload, clock_.edge(cycle));
  } else {
    ready(payload, cycle);
  }
}

void Interconnect::blocking(Payload& payload, sc_time& delay, BurstTrace* trace) {
  const Cycles beats{
      std::max(beats_of(payload.get_address(), payload.get_data_length(), config_.bytes()), 1U)};
  const bool write = payload.is_write();
  const Cycles valid = clock_.cycle_from(sc_time_stamp() + delay);
  if (trace != nullptr) {
    trace->request(valid, beats);
    trace->carry(payload.get_address(), payload.get_data_length());
    trace->grant(valid);
  }
  Cycles cycle = idle_path::arrival(valid, write, beats);
  if (InitiatorLink* target = route(payload)) {
    delay = clock_.until(cycle);
    target->socket->b_transport(payload, delay);
    cycle = clock_.cycle_from(sc_time_stamp() + delay);
  }
  const Cycles answered = cycle + idle_path::response_register;
  const Cycles end = answered + (write ? one_cycle : beats);
  if (trace != nullptr) {
    trace->respond(answered, answered, payload.is_response_ok());
    trace->finish(end);
  }
  delay = clock_.until(end);
}

bool Interconnect::direct(Payload& payload, tlm::tlm_dmi& dmi) {
  const std::uint64_t address = payload.get_address();
  const auto index = map_.find(address, 1);
  if (index == AddressMap::none) {
    const Window hole = map_.hole_at(address);
    dmi.set_start_address(hole.base);
    dmi.set_end_address(hole.last());
    dmi.allow_read_write();
    return false;
  }
  const Window& window = map_[index];
  payload.set_address(address - window.base);
  const bool granted =
      targets_[index]->link(payload.is_write()).socket->get_direct_mem_ptr(payload, dmi);
  // A target may be larger than its window, and must not shadow its neighbour.
  dmi.set_start_address(window.base + dmi.get_start_address());
  dmi.set_end_address(window.base +
                      std::min<std::uint64_t>(dmi.get_end_address(), window.size - 1));
  if (config_.fails(address, 1)) {
    dmi.set_start_address(address);
    dmi.set_end_address(address);
    return false;
  }
  leave_out_error(address, dmi);
  const auto through_bus = [&](const sc_time& latency) {
    return clock_.edge(clock_.cycle_from(latency) + idle_path::single_beat);
  };
  dmi.set_read_latency(through_bus(dmi.get_read_latency()));
  dmi.set_write_latency(through_bus(dmi.get_write_latency()));
  return granted;
}

void Interconnect::leave_out_error(std::uint64_t address, tlm::tlm_dmi& dmi) const {
  const std::uint64_t first = dmi.get_start_address();
  if (!config_.fails(first, dmi.get_end_address() - first + 1)) return;
  if (address < config_.error_at) return dmi.set_end_address(config_.error_at - 1);
  const std::uint64_t after = config_.error_at + config_.error_bytes;
  dmi.set_start_address(after);
  if (dmi.get_dmi_ptr() != nullptr) dmi.set_dmi_ptr(dmi.get_dmi_ptr() + (after - first));
}

unsigned Interconnect::debug(Payload& payload) {
  const auto index = map_.find(payload.get_address(), 1);
  if (index == AddressMap::none) return 0;
  const Window& window = map_[index];
  const std::uint64_t offset = payload.get_address() - window.base;
  // An interconnect may not change the length, so the part inside the window travels apart.
  Payload inside;
  const auto bytes = std::min<std::uint64_t>(payload.get_data_length(), window.size - offset);
  prepare(inside, payload.get_command(), offset, {payload.get_data_ptr(), bytes});
  return targets_[index]->link(payload.is_write()).socket->transport_dbg(inside);
}

void Interconnect::invalidate(const Window& window, std::uint64_t first, std::uint64_t last) {
  if (first >= window.size) return;
  for (const auto& master : masters_) {
    master->link.socket->invalidate_direct_mem_ptr(window.base + first,
                                                   window.base + std::min(last, window.size - 1));
  }
}

}  // namespace pqvp
