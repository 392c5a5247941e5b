#include "models/interconnect/interconnect.hpp"

#include <algorithm>

#include "models/interconnect/idle_path.hpp"
#include "models/interconnect/loose_master.hpp"

namespace pqvp {

using sc_core::sc_time;

class Interconnect::MasterPort final : TargetLink::Client, DirectListener, public WriteAddress {
 public:
  MasterPort(const std::string& name, Interconnect& bus, std::size_t index, MasterOptions given)
      : link(name.c_str(), *this), options(std::move(given)), bus_(bus), index_(index) {}

  void announce(const sc_time& at, std::uint64_t address, std::uint32_t beats) override {
    bus_.writes_.announce(index_, at, address, beats);
  }

  TargetLink link;
  MasterOptions options;

 private:
  void on_request(TargetLink& /*link*/, Payload& payload, const sc_time& at) override {
    bus_.channel_of(payload).request(index_, payload, at);
  }
  void on_finished(Payload& payload, const sc_time& at) override {
    bus_.channel_of(payload).finished(index_, at);
  }
  void on_blocking(Payload& payload, sc_time& delay) override {
    bus_.blocking(index_, payload, delay);
  }
  bool on_direct(Payload& payload, tlm::tlm_dmi& dmi) override {
    if (auto* const loose = payload.get_extension<LooseMaster>()) loose->listener = this;
    return bus_.direct(payload, dmi);
  }
  unsigned on_debug(Payload& payload) override { return bus_.debug(payload); }
  void moved(const Transfer& transfer) override { bus_.note(index_, transfer, {}); }

  Interconnect& bus_;
  std::size_t index_;
};

class Interconnect::TargetPort final : InitiatorLink::Client {
 public:
  TargetPort(const std::string& name, Interconnect& bus, Window window, bool split)
      : bus_(bus), window_(std::move(window)), link_(name.c_str(), *this) {
    if (split) write_link_.emplace((name + "_write").c_str(), static_cast<Client&>(*this));
  }

  InitiatorLink& link(bool write) { return write && write_link_ ? *write_link_ : link_; }

  struct Direction {
    std::int64_t beats = 0;
    Cycles end;  ///< of the last response
    Track* track = nullptr;
  };
  Direction reads;
  Direction writes;
  std::vector<bool> served;  ///< by master

 private:
  void on_accepted(const Payload& payload, const sc_time& at) override {
    bus_.channel_of(payload).accepted(payload, bus_.clock_.cycle_from(at));
  }
  // The bus buffers responses, so a slow master holds the channel but never the target.
  void on_response(Payload& payload, const sc_time& at) override {
    const Cycles valid = bus_.clock_.cycle_from(at);
    const Cycles beats = bus_.channel_of(payload).ready(payload, valid);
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
    : sc_module(name),
      config_(std::move(config)),
      clock_(clock),
      reads_("reads", false, config_, clock, *this),
      writes_("writes", true, config_, clock, *this) {}

Interconnect::~Interconnect() = default;

TargetSocket& Interconnect::add_master(const std::string& name, const MasterOptions& options) {
  const std::string port_name = sc_core::sc_gen_unique_name((basename() + ("_" + name)).c_str());
  TargetLink& link =
      masters_
          .emplace_back(std::make_unique<MasterPort>(port_name, *this, masters_.size(), options))
          ->link;
  const auto outstanding = options.outstanding != 0 ? options.outstanding : config_.outstanding;
  MasterTimes* const times = options.times;
  reads_.add_master(link, options.priority, outstanding, options.trace.reads,
                    times != nullptr ? &times->reads : nullptr);
  writes_.add_master(link, options.priority, outstanding, options.trace.writes,
                     times != nullptr ? &times->writes : nullptr);
  return link.socket;
}

WriteAddress& Interconnect::write_address(const TargetSocket& socket) {
  return **std::ranges::find(masters_, &socket, [](auto& port) { return &port->link.socket; });
}

Interconnect::TargetPort& Interconnect::add_port(const Window& window, bool split) {
  map_.add(window);
  reads_.add_target();
  writes_.add_target();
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

std::vector<TargetLoad> Interconnect::loads() const {
  std::vector<TargetLoad> loads;
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const TargetPort& port = *targets_[i];
    const Cycles to_come = std::max(port.reads.end - clock_.cycle_from(kernel_time()), Cycles{});
    TargetLoad load{map_[i].name, port.reads.beats - to_come.count(), port.writes.beats};
    for (std::size_t master = 0; master < port.served.size(); ++master) {
      if (port.served[master]) load.masters.insert(masters_[master]->options.device);
    }
    if (!load.masters.empty()) loads.push_back(std::move(load));
  }
  return loads;
}

bool Interconnect::reaches_nobody() const {
  const auto is_aloof = [&](std::size_t master) { return masters_[master]->options.is_aloof; };
  return config_.error_at == 0 && reads_.all_users(is_aloof) && writes_.all_users(is_aloof);
}

void Interconnect::note(std::size_t master, const Transfer& transfer,
                        std::optional<Cycles> arrival) {
  const MasterOptions& options = masters_[master]->options;
  if (options.device.empty()) return;
  TargetPort& port = *targets_[target_at(transfer.address)];
  if (!arrival) (transfer.write ? port.writes : port.reads).beats += transfer.beats;
  if (port.served.empty()) port.served.resize(masters_.size());
  port.served[master] = true;
  if (snooper_ == nullptr || !options.is_snooped) return;
  snooper_->snoop(options.device, transfer, arrival ? clock_.edge(*arrival) : kernel_time());
}

void Interconnect::answered(std::size_t master, std::size_t target, const Payload& payload,
                            Cycles beats, Cycles end) {
  if (!payload.is_response_ok() || masters_[master]->options.device.empty()) return;
  auto& direction = payload.is_write() ? targets_[target]->writes : targets_[target]->reads;
  direction.beats += beats.count();
  direction.end = end;
}

void Interconnect::carried(std::size_t master, std::size_t target, bool write, Cycles from,
                           Cycles to) {
  if (timeline_ == nullptr || target == AddressMap::none) return;
  Track*& track = (write ? targets_[target]->writes : targets_[target]->reads).track;
  if (track == nullptr) {
    track = &timeline_->add_track(map_[target].name, write ? "write channel" : "read channel",
                                  write ? Timeline::Rank::writes : Timeline::Rank::reads);
  }
  track->slice(clock_.edge(from), clock_.edge(to), masters_[master]->options.device);
}

InitiatorLink* Interconnect::route(std::size_t master, Payload& payload,
                                   std::optional<Cycles> arrival) {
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
  const std::uint64_t address = payload.get_address();
  note(master, {payload.is_write(), address, length, beats_of(address, length, config_.bytes())},
       arrival);
  payload.set_address(address - map_[index].base);
  return &targets_[index]->link(payload.is_write());
}

void Interconnect::forward(std::size_t master, Payload& payload, Cycles cycle) {
  if (InitiatorLink* target = route(master, payload, cycle)) {
    return target->request(payload, clock_.edge(cycle));
  }
  channel_of(payload).accepted(payload, cycle);
  channel_of(payload).ready(payload, cycle);
}

void Interconnect::blocking(std::size_t master, Payload& payload, sc_time& delay) {
  const Cycles beats{
      std::max(beats_of(payload.get_address(), payload.get_data_length(), config_.bytes()), 1U)};
  const bool write = payload.is_write();
  const MasterTrace& traces = masters_[master]->options.trace;
  BurstTrace* const trace = write ? traces.writes : traces.reads;
  const Cycles valid = clock_.cycle_from(kernel_time() + delay);
  if (trace != nullptr) {
    trace->request(valid, beats);
    trace->carry(payload.get_address(), payload.get_data_length());
    trace->grant(valid);
  }
  Cycles cycle = idle_path::arrival(valid, write, beats);
  if (InitiatorLink* target = route(master, payload, {})) {
    delay = clock_.until(cycle);
    target->socket->b_transport(payload, delay);
    cycle = clock_.cycle_from(kernel_time() + delay);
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
