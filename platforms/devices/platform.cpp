#include "platforms/devices/platform.hpp"

#include <fmt/format.h>
#include <tlm_utils/tlm_quantumkeeper.h>

#include <algorithm>

#include "models/interconnect/blocking_target.hpp"
#include "models/kernel/input_error.hpp"
#include "models/kernel/protocol_checker.hpp"
#include "models/memory/memory.hpp"
#include "rtl-bridge/runner/rtl_runner.hpp"

namespace pqvp {
namespace {

TraceWindow trace_window(const SimulationConfig& config) {
  const auto time = [](std::int64_t nanoseconds) {
    return sc_core::sc_time(static_cast<double>(nanoseconds), sc_core::SC_NS);
  };
  TraceWindow window{time(config.trace_from_ns)};
  if (config.trace_to_ns != 0) window.to = time(config.trace_to_ns);
  if (window.from < window.to) return window;
  throw InputError("simulation.trace_to",
                   fmt::format("is {}, but the trace begins at {}; make it later",
                               window.to.to_string(), window.from.to_string()));
}

}  // namespace

Platform::Platform(Clocks clocks, const BusConfig& bus, const SimulationConfig& simulation,
                   std::filesystem::path trace_dir)
    : clocks_(std::move(clocks)),
      simulation_(simulation),
      trace_dir_(std::move(trace_dir)),
      bus_(std::make_unique<Interconnect>(unused_name("bus").c_str(), bus,
                                          clock("bus.clock", bus.clock))),
      slowest_hertz_(bus_->clock().hertz()) {
  const sc_core::sc_time quantum(static_cast<double>(simulation.quantum_ns), sc_core::SC_NS);
  tlm_utils::tlm_quantumkeeper::set_global_quantum(quantum);
  // However long the quantum, the limit on real time gets its turn.
  Agenda::run_ahead_by(std::min(quantum, sc_core::sc_time(1, sc_core::SC_MS)));
  if (trace_dir_.empty()) return;
  trace_ = std::make_unique<PlatformTrace>(trace_dir_, trace_window(simulation), bus_->clock());
  bus_->trace_targets(trace_->timeline);
}

std::string Platform::unused_name(const std::string& name) {
  return sc_core::sc_find_object(name.c_str()) == nullptr
             ? name
             : sc_core::sc_gen_unique_name(name.c_str());
}

Clock Platform::clock(const std::string& key, const std::string& name) const {
  if (const auto found = clocks_.find(name); found != clocks_.end()) return Clock(found->second);
  throw InputError(key, fmt::format("is {}, but there is no such clock; add it under clocks, as in "
                                    "`{}: 250 MHz`",
                                    name, name));
}

Crossing Platform::use_clock(const std::string& device, const std::string& clock_name) {
  const BusConfig& bus = bus_->config();
  if (clock_name.empty() || clock_name == bus.clock) return Crossing(bus_->clock());
  const Clock own = clock(device + ".clock", clock_name);
  slowest_hertz_ = std::min(slowest_hertz_, own.hertz());
  has_crossing_ = true;
  return {own, bus_->clock(), Cycles{bus.crossing}};
}

void Platform::connect(const std::string& link, InitiatorSocket& from, TargetSocket& to) {
  if (!simulation_.check_protocol) return from.bind(to);
  auto& checker = make<ProtocolChecker>(link + "_checker");
  from.bind(checker.target);
  checker.initiator.bind(to);
}

void Platform::connect_registers(const std::string& name, InitiatorSocket& from, TargetSocket& to) {
  if (!registers_get_four_phases) return connect(name + "_registers", from, to);
  auto& adapter = make<BlockingTarget>(name + "_adapter");
  connect(name + "_registers", from, adapter.from_bus());
  adapter.to_target().bind(to);
}

void Platform::add_registers(const Window& window, TargetSocket& target) {
  connect_registers(window.name, bus_->add_target(window), target);
}

void Platform::add_memory(const Window& window, Memory& memory) {
  const auto sockets = bus_->add_split_target(window);
  connect(window.name + "_read", sockets.read, memory.read_socket);
  connect(window.name + "_write", sockets.write, memory.write_socket);
  memories_.push_back(window);
  contents_.push_back(memory.contents());
  free_memory_.push_back(window);
}

void Platform::add_master(const std::string& name, InitiatorSocket& socket,
                          const Interconnect::MasterOptions& options) {
  connect(name, socket, bus_->add_master(name, options));
}

WriteAddress& Platform::add_master(const std::string& name, InitiatorSocket& read,
                                   InitiatorSocket& write,
                                   const Interconnect::MasterOptions& options) {
  add_master(name + "_read", read, options);
  TargetSocket& port = bus_->add_master(name + "_write", options);
  connect(name + "_write", write, port);
  return bus_->write_address(port);
}

Interconnect::MasterOptions Platform::dma_options(const PlacedBlock& placed,
                                                  const BlockConfig& config, MasterTrace trace,
                                                  MasterTimes& times) {
  return {.priority = config.priority,
          .trace = trace,
          .times = &times,
          .device = placed.name,
          .is_snooped = true};
}

InitiatorSocket& Platform::reserve(const PlacedBlock& placed) {
  InitiatorSocket& registers = bus_->add_target(placed.window);
  for (const PlacedBlock* other : blocks_) {
    if (!placed.irq_number || other->irq_number != placed.irq_number) continue;
    throw InputError(placed.name + ".irq",
                     fmt::format("is {}, which {} uses too; give each its own", *placed.irq_number,
                                 other->name));
  }
  return registers;
}

void Platform::add_block(PlacedBlock& placed, BusBlock& block, InitiatorSocket& registers,
                         const BlockConfig& config, MasterTrace trace) {
  const std::string& name = placed.name;
  placed.block = &block;
  placed.irq = &make<sc_core::sc_signal<bool>>(name + "_irq");
  if (config.lose_irq != 0) {
    auto& lossy = make<LossyLine>(name + "_lossy_irq", config.lose_irq);
    block.irq.bind(lossy.source);
    lossy.out.bind(*placed.irq);
    placed.lossy = &lossy;
  } else {
    block.irq.bind(*placed.irq);
  }
  connect_registers(name, registers, block.registers);
  block.whole_bursts = true;
  block.write_address = &add_master(name, block.read_socket, block.write_socket,
                                    dma_options(placed, config, trace, block.times));
  if (trace_ && placed.irq_number) trace_->add_line(name, "irq", *placed.irq);
  blocks_.push_back(&placed);
}

Window& Platform::free_memory(const std::string& key, const std::string& memory) {
  if (free_memory_.empty()) {
    throw InputError("", "the platform has no memory; add a device such as `ram: {type: memory}`");
  }
  if (memory.empty()) return free_memory_.front();
  const auto found = std::ranges::find(free_memory_, memory, &Window::name);
  if (found != free_memory_.end()) return *found;
  throw InputError(key, fmt::format("is {}, which is not a memory; name one, such as {}", memory,
                                    free_memory_.front().name));
}

std::span<std::uint8_t> Platform::contents(const Window& part) const {
  const auto whole = std::ranges::find(memories_, part.name, &Window::name);
  return contents_.at(whole - memories_.begin()).subspan(part.base - whole->base, part.size);
}

std::uint64_t Platform::take_scratch(const std::string& device, const std::string& memory,
                                     std::uint64_t bytes) {
  Window& free = free_memory(device + ".target", memory);
  const std::uint64_t top = (free.base + free.size) / bytes * bytes;
  if (top < free.base + bytes) {
    throw InputError(
        free.name + ".size",
        fmt::format("leaves no aligned {} KiB for {}; make it larger", bytes >> 10U, device));
  }
  free.size = top - bytes - free.base;
  scratch_.push_back({device, top - bytes, bytes});
  return top - bytes;
}

MasterTrace Platform::trace_master(const std::string& device) {
  return trace_ ? trace_->add_master(device) : MasterTrace{};
}

RtlOptions Platform::rtl_options(const std::string& name, std::uint32_t seed) const {
  RtlOptions options{
      .seed = seed, .stall_timeout = Cycles{simulation_.stall_timeout}, .clocks = clocks_};
  const auto gates = simulation_.gates.find(pool_of(name));
  if (gates != simulation_.gates.end()) options.gates = gates->second;
  if (trace_) {
    options.waves = trace_dir_ / (name + ".fst");
    options.window = trace_window(simulation_);
  }
  return options;
}

}  // namespace pqvp
