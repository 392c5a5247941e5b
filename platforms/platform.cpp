#include "platforms/platform.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/accelerators/shell/model_accelerator.hpp"
#include "models/bus/blocking_target.hpp"
#include "models/kernel/input_error.hpp"
#include "models/kernel/protocol_checker.hpp"
#include "rtl-bridge/rtl_accelerator.hpp"
#include "rtl-bridge/rtl_block.hpp"

namespace pqvp {
namespace {

/// A name that SystemC does not know yet, so that platforms can stand side by side.
std::string unused_name(const std::string& name) {
  return sc_core::sc_find_object(name.c_str()) == nullptr
             ? name
             : sc_core::sc_gen_unique_name(name.c_str());
}

void declare_irq_and_clock(Parameters& p, std::uint32_t& irq, std::string& clock) {
  p.integer("irq", irq, {1, 63}, "", "Number of its interrupt line.");
  p.text("clock", "clock", clock,
         "Its clock, by default the bus's. Any other is reached through a crossing.");
}

void declare_lose_irq(Parameters& p, std::uint32_t& lost) {
  p.integer(
      "lose_irq", lost, {0, INT32_MAX}, "",
      "Injects a lost interrupt: its line drops the one with this number, from 1; 0 for none.");
}

void declare_rtl_seed(Parameters& p, std::uint32_t& seed) {
  p.integer("rtl_seed", seed, {0, INT32_MAX}, "", "Seed of the RTL's power-up state.");
}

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

void declare_priority(Parameters& p, int& priority) {
  p.integer("priority", priority, {0, 255}, "",
            "With bus.arbitration: priority, the highest wins and equals take turns.");
}

void Placement::declare(Parameters& p) {
  p.address("base", base, "Address of its 4 KiB of registers.");
  declare_irq_and_clock(p, irq, clock);
  p.choice("fidelity", fidelity, fidelity_names(),
           "Loosely timed model, approximately timed model, or Verilated RTL.");
  declare_priority(p, priority);
  shell.declare(p);
  declare_rtl_seed(p, rtl_seed);
  declare_lose_irq(p, lose_irq);
}

void RtlPlacement::declare(Parameters& p) {
  p.address("base", base, "Address of its registers. Its slave port gets offsets from here.");
  p.size("size", size, {4, std::int64_t{1} << 31}, "Size of its window of registers.");
  declare_irq_and_clock(p, irq, clock);
  declare_priority(p, priority);
  declare_rtl_seed(p, rtl_seed);
  declare_lose_irq(p, lose_irq);
}

Platform::Platform(Clocks clocks, const BusConfig& bus, const SimulationConfig& simulation,
                   std::filesystem::path trace_dir)
    : clocks_(std::move(clocks)),
      simulation_(simulation),
      trace_dir_(std::move(trace_dir)),
      bus_(unused_name("bus").c_str(), bus, clock("bus.clock", bus.clock)) {
  tlm_utils::tlm_quantumkeeper::set_global_quantum(
      sc_core::sc_time(static_cast<double>(simulation.quantum_ns), sc_core::SC_NS));
  if (trace_dir_.empty()) return;
  trace_ = std::make_unique<PlatformTrace>(trace_dir_, trace_window(simulation), bus_.clock());
}

MasterTrace Platform::trace_master(const std::string& device) {
  return trace_ ? trace_->add_master(device) : MasterTrace{};
}

Clock Platform::clock(const std::string& key, const std::string& name) const {
  if (const auto found = clocks_.find(name); found != clocks_.end()) return Clock(found->second);
  throw InputError(key, fmt::format("is {}, but there is no such clock; add it under clocks, as in "
                                    "`{}: 250 MHz`",
                                    name, name));
}

Clock Platform::slowest_clock() const {
  std::uint64_t hertz = bus_.clock().hertz();
  for (const PlacedBlock* placed : blocks_) hertz = std::min(hertz, placed->clock.hertz());
  if (cpu_ != nullptr && cpu_->built != nullptr) hertz = std::min(hertz, clocks_.at(cpu_->clock));
  return Clock(hertz);
}

bool Platform::has_crossing() const {
  return std::ranges::any_of(blocks_, &PlacedBlock::crosses) ||
         (cpu_ != nullptr && cpu_->built != nullptr && cpu_->clock != bus_.config().clock);
}

bool Platform::banks_were_split() const {
  return std::ranges::any_of(memory_modules_, &Memory::banks_were_split);
}

template <typename Module, typename... Arguments>
Module& Platform::make(const std::string& name, Arguments&&... arguments) {
  auto module =
      std::make_unique<Module>(unused_name(name).c_str(), std::forward<Arguments>(arguments)...);
  Module& made = *module;
  modules_.push_back(std::move(module));
  return made;
}

void Platform::connect(const std::string& link, InitiatorSocket& from, TargetSocket& to) {
  if (!simulation_.check_protocol) return from.bind(to);
  auto& checker = make<ProtocolChecker>(link + "_checker");
  from.bind(checker.target);
  checker.initiator.bind(to);
}

void Platform::connect_registers(const std::string& name, InitiatorSocket& from, TargetSocket& to) {
  if (cpu_ == nullptr || cpu_->config.port != CpuConfig::Port::shared) {
    return connect(name + "_registers", from, to);
  }
  auto& adapter = make<BlockingTarget>(name + "_adapter");
  connect(name + "_registers", from, adapter.from_bus());
  adapter.to_target().bind(to);
}

void Platform::add_registers(const Window& window, TargetSocket& target) {
  connect_registers(window.name, bus_.add_target(window), target);
}

void Platform::add_master(const std::string& name, InitiatorSocket& socket,
                          Bus::MasterOptions options) {
  if (cpu_ != nullptr && name == cpu_->name) options.times = &cpu_->times;
  connect(name, socket, bus_.add_master(name, options));
}

void Platform::offer_cpu(CpuSlot& slot) {
  if (cpu_ != nullptr) {
    throw InputError(slot.name + ".type",
                     fmt::format("is cpu, but so is {}, and a platform has one", cpu_->name));
  }
  cpu_ = &slot;
}

CpuSlot& Platform::cpu_slot() const {
  if (cpu_ != nullptr) return *cpu_;
  throw InputError("", "firmware needs a CPU; add a device such as `cpu: {type: cpu}`");
}

WriteAddress& Platform::connect_master(const std::string& name, InitiatorSocket& read,
                                       InitiatorSocket& write, Bus::MasterOptions options) {
  connect(name + "_read", read, bus_.add_master(name + "_read", options));
  TargetSocket& port = bus_.add_master(name + "_write", options);
  connect(name + "_write", write, port);
  return bus_.write_address(port);
}

const Memory& Platform::add_memory(const std::string& name, std::uint64_t base,
                                   const Memory::Config& config) {
  const Window window{name, base, config.size};
  const auto sockets = bus_.add_split_target(window);
  Memory& memory = within(name, [&]() -> Memory& {
    return make<Memory>(name, config, bus_.clock(), bus_.config().bytes());
  });
  connect(name + "_read", sockets.read, memory.read_socket);
  connect(name + "_write", sockets.write, memory.write_socket);
  memories_.push_back(window);
  free_memory_.push_back(window);
  memory_modules_.push_back(&memory);
  return memory;
}

void Platform::let_accelerators_take_turns() {
  for (Memory* memory : memory_modules_) memory->let_loose_masters_take_turns();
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

Traffic& Platform::add_traffic(const std::string& name, const Traffic::Config& config, int priority,
                               const std::string& memory) {
  constexpr std::uint64_t bytes = Traffic::scratch_bytes;
  std::uint64_t scratch = 0;
  if (config.load > 0) {
    Window& free = free_memory(name + ".target", memory);
    const std::uint64_t top = (free.base + free.size) / bytes * bytes;
    if (top < free.base + bytes) {
      throw InputError(free.name + ".size",
                       fmt::format("leaves no aligned 4 KiB for {}; make it larger", name));
    }
    scratch = top - bytes;
    free.size = scratch - free.base;
    scratch_.push_back({name, scratch, bytes});
  }
  const auto seed = Random(simulation_.seed, name).between(0, INT64_MAX - 1);
  auto& traffic = make<Traffic>(name, config, bus_.clock(), bus_.config().bytes(), scratch, seed);
  connect_master(name, traffic.read_socket, traffic.write_socket,
                 {priority, config.outstanding, trace_master(name), &traffic.times});
  return traffic;
}

Crossing Platform::crossing_for(const std::string& name, const std::string& clock_name) const {
  const BusConfig& bus = bus_.config();
  if (clock_name.empty() || clock_name == bus.clock) return Crossing(bus_.clock());
  return {clock(name + ".clock", clock_name), bus_.clock(), Cycles{bus.crossing}};
}

RtlOptions Platform::rtl_options(const std::string& name, std::uint32_t seed) const {
  RtlOptions options{.seed = seed, .stall_timeout = Cycles{simulation_.stall_timeout}};
  if (trace_) {
    options.waves = trace_dir_ / (name + ".fst");
    options.window = trace_window(simulation_);
  }
  return options;
}

void Platform::require_free_irq(const PlacedBlock& placed) const {
  for (const PlacedBlock* other : blocks_) {
    if (!placed.irq_number || other->irq_number != placed.irq_number) continue;
    throw InputError(placed.name + ".irq",
                     fmt::format("is {}, which {} uses too; give each its own", *placed.irq_number,
                                 other->name));
  }
}

void Platform::connect_block(PlacedBlock& placed, BusBlock& block, InitiatorSocket& registers,
                             Bus::MasterOptions options, std::uint32_t lose_irq) {
  const std::string& name = placed.name;
  placed.block = &block;
  placed.irq = std::make_unique<sc_core::sc_signal<bool>>(unused_name(name + "_irq").c_str());
  if (lose_irq != 0) {
    auto& lossy = make<LossyLine>(name + "_lossy_irq", lose_irq);
    block.irq.bind(lossy.source);
    lossy.out.bind(*placed.irq);
    placed.lossy = &lossy;
  } else {
    block.irq.bind(*placed.irq);
  }
  connect_registers(name, registers, block.registers);
  options.times = &block.times;
  block.write_address = &connect_master(name, block.read_socket, block.write_socket, options);
  if (trace_ && placed.irq_number) trace_->add_line(name, "irq", *placed.irq);
  blocks_.push_back(&placed);
}

PlacedAccelerator& Platform::add_accelerator(const std::string& name, Core& core,
                                             const Placement& placement) {
  const Window window{name, placement.base, Accelerator::window_bytes};
  auto& registers = bus_.add_target(window);
  if (placement.base % Accelerator::window_bytes != 0) {
    throw InputError(
        name + ".base",
        fmt::format("is {:#x}, but registers need a multiple of 0x1000", placement.base));
  }
  const BusConfig& bus = bus_.config();
  const Crossing crossing = crossing_for(name, placement.clock);
  auto placed = std::make_unique<PlacedAccelerator>(
      PlacedAccelerator{{name, window, placement.irq, crossing.device()}, placement, core});
  placed->crosses = crossing.buffers();
  require_free_irq(*placed);
  JobTrace* const jobs = trace_ ? &trace_->add_jobs(name, crossing.device()) : nullptr;
  const MasterTrace bursts = trace_master(name);
  within(name, [&] {
    if (placement.fidelity != Fidelity::rtl) {
      placed->module =
          std::make_unique<ModelAccelerator>(unused_name(name).c_str(), core, placement.fidelity,
                                             placement.shell, bus, crossing, jobs, bursts);
      return;
    }
    const RtlOptions options = rtl_options(name, placement.rtl_seed);
    const std::string id = unused_name(name);
    auto rtl = placement.own_core
                   ? std::make_unique<RtlAccelerator>(id.c_str(), core, *placement.own_core,
                                                      placement.shell, bus, crossing, options, jobs)
                   : std::make_unique<RtlAccelerator>(id.c_str(), core.describe(), placement.shell,
                                                      bus, crossing, options, jobs);
    placed->rtl_hash = rtl->rtl_hash();
    placed->module = std::move(rtl);
  });
  const MasterTrace on_bus = placement.fidelity == Fidelity::lt ? MasterTrace{} : bursts;
  connect_block(*placed, *placed->module, registers,
                {.priority = placement.priority, .trace = on_bus}, placement.lose_irq);
  const bool watched = trace_ || simulation_.check_protocol || placement.lose_irq != 0 ||
                       bus.fails(window.base, window.size);
  if (placement.fidelity == Fidelity::lt && !watched) placed->unwatched = placed->module.get();
  return *accelerators_.emplace_back(std::move(placed));
}

const PlacedRtl& Platform::add_rtl(const std::string& name, const RtlManifest& manifest,
                                   const RtlPlacement& placement) {
  const Window window{name, placement.base, placement.size};
  auto& registers = bus_.add_target(window);
  const Crossing crossing = crossing_for(name, placement.clock);
  PlacedRtl& placed = rtl_blocks_.emplace_back(PlacedRtl{{name, window, {}, crossing.device()}});
  if (!manifest.ports.interrupt.empty()) placed.irq_number = placement.irq;
  placed.crosses = crossing.buffers();
  require_free_irq(placed);
  auto& module = make<RtlBlock>(name, manifest, placement.size, bus_.config(), crossing,
                                rtl_options(name, placement.rtl_seed));
  placed.module = &module;
  placed.rtl_hash = module.rtl_hash();
  connect_block(placed, module, registers,
                {.priority = placement.priority, .trace = trace_master(name)}, placement.lose_irq);
  return placed;
}

void Platform::add_host(const PlacedBlock& placed, Host::Program program) {
  const std::string name = placed.name + "_host";
  Host& host =
      make<Host>(name, placed.window.base, placed.unwatched, bus_.clock(), std::move(program));
  host.irq.bind(*placed.irq);
  add_master(name, host.socket, {.trace = trace_master(placed.name + " host")});
  hosts_.push_back(&host);
}

sc_core::sc_time Platform::time_reached() const {
  sc_core::sc_time latest = sc_core::sc_time_stamp();
  for (const Host* host : hosts_) latest = std::max(latest, host->reached());
  return latest;
}

}  // namespace pqvp
