#include "platforms/devices/rtl.hpp"

#include <fmt/format.h>

#include "models/kernel/fidelity.hpp"
#include "models/kernel/input_error.hpp"
#include "platforms/devices/accelerator.hpp"
#include "platforms/devices/documents.hpp"
#include "rtl-bridge/rtl_accelerator.hpp"
#include "rtl-bridge/runner/shell_design.hpp"

namespace pqvp {

PlacedBlock& wire_rtl(Platform& platform, const std::string& name, const RtlManifest& manifest,
                      const BlockConfig& config, std::uint64_t size) {
  const Crossing crossing = platform.use_clock(name, config.clock);
  auto& placed = platform.keep(std::make_shared<PlacedBlock>(
      PlacedBlock{name, {name, config.base, size}, {}, crossing.device()}));
  if (!manifest.ports.interrupts.empty()) placed.irq_number = config.irq;
  InitiatorSocket& registers = platform.reserve(placed);
  auto& module = platform.make<RtlBlock>(name, manifest, size, platform.bus().config(), crossing,
                                         platform.rtl_options(name, config.rtl_seed));
  placed.circuit = &module.runner().circuit();
  placed.rtl_hash = placed.circuit->hash();
  placed.open_inputs = placed.circuit->open_inputs();
  placed.work = [&module, has_idle = manifest.ports.idle.has_value()] {
    const auto known = [](bool is_known, Cycles cycles) {
      return is_known ? std::optional(cycles.count()) : std::nullopt;
    };
    return DeviceWork{.busy = known(has_idle, module.runner().busy_cycles()),
                      .core = std::nullopt,
                      .compute = known(module.phases().knows_compute(), module.phases().compute())};
  };
  platform.add_block(placed, module, registers, config, platform.trace_master(name));
  for (std::size_t i = 1; auto& master : module.further_masters()) {
    const std::string own = fmt::format("{}_master{}", name, i++);
    master.write_address = &platform.add_master(
        own, master.read_socket, master.write_socket,
        Platform::dma_options(placed, config, platform.trace_master(own), module.times));
  }
  return placed;
}

void RtlDevice::declare(Parameters& p) {
  p.text("manifest", "manifest", manifest_path_, "YAML file that names its sources and ports.");
  p.text("mapping", "parameters", parameters_,
         "Values for the top's parameters or generics, over the manifest's. One is set or swept as "
         "DEVICE.parameters.NAME.");
  p.address("base", config_.base,
            "Address of its registers. Its slave port gets offsets from here.");
  p.size("size", size_, {4, std::int64_t{1} << 31}, "Size of its window of registers.");
  shell_config_.declare(p);
  declare_wiring(p, config_);
}

void RtlDevice::load(const Documents& documents) {
  manifest_ = documents.manifest("manifest", manifest_path_);
  manifest_.design.parameters = Documents::overlay(manifest_.design, parameters_);
  if (!manifest_.driver.empty())
    driver_.emplace(name, manifest_.driver, manifest_.design.parameters);
}

void RtlDevice::check(const BusConfig& bus) {
  if (config_.clock.empty()) config_.clock = bus.clock;
  for (const auto& [key, value] : {std::pair{"base", config_.base}, {"size", size_}}) {
    if (value % 4 == 0) continue;
    throw InputError(key, fmt::format("is {:#x}, but registers need a multiple of 4", value));
  }
}

void RtlDevice::build(Platform& platform) {
  PlacedBlock* placed = nullptr;
  if (has_streams()) {
    const auto make = [&](const Crossing& crossing, JobTrace* jobs, MasterTrace) -> Accelerator& {
      return platform.make<RtlAccelerator>(name, manifest_, shell_config_, platform.bus().config(),
                                           crossing, platform.rtl_options(name, config_.rtl_seed),
                                           jobs);
    };
    auto& in_shell = wire_shell(platform, name, config_, true, make);
    shell_ = in_shell.module;
    placed = &in_shell;
  } else {
    placed = &wire_rtl(platform, name, manifest_, config_, size_);
    block_ = &dynamic_cast<const RtlBlock&>(*placed->block);
  }
  placed->services = services();
  if (driver_) placed->driver = &*driver_;
  placed_ = placed;
}

std::optional<RtlDesign> RtlDevice::rtl_around(const BusConfig& bus) const {
  if (!has_streams() || is_vhdl(manifest_.design)) return std::nullopt;
  return shell_design(ShellCircuit::adapter_for(manifest_), shell_config_, bus);
}

/// One call of a driver is one job, however many of the shell's it takes.
JobTotals RtlDevice::shell_totals() const {
  JobTotals totals = shell_->totals();
  if (driver_ && driver_->jobs != 0) totals.jobs = driver_->jobs;
  return totals;
}

void RtlDevice::report(Statistics& out, Cycles /*bus_cycles*/) const {
  const bool built = placed_ != nullptr;
  const auto hertz = static_cast<std::int64_t>(built ? placed_->clock.hertz() : 0);
  out.push_back({"fidelity", name_of(Fidelity::rtl), "", "What it ran as."});
  out.push_back({"clock_hz", hertz, "Hz", "The clock that its cycles count."});
  if (!built || driver_) report_services(out, services());
  if (shell_ != nullptr) {
    shell_totals().report(out, {});
  } else {
    report_pins(out);
  }
  activity().traffic.report(out);
  report_gates(out, placed_);
}

void RtlDevice::report_pins(Statistics& out) const {
  const bool listing = block_ == nullptr;
  const PinTimes phases = listing ? PinTimes(true) : block_->phases();
  const auto add_cycles = [&](const char* key, Cycles value, const char* meaning) {
    out.push_back({key, value.count(), "cycles", meaning});
  };
  const std::int64_t jobs = driver_ ? driver_->jobs : 0;
  if (listing || driver_)
    out.push_back({"jobs", jobs, "jobs", "Calls of its driver, if it has one."});
  if (listing || manifest_.ports.idle) {
    add_cycles("busy_cycles", listing ? Cycles{} : block_->runner().busy_cycles(),
               "Cycles with its idle signal low, if it has one.");
  }
  if (listing || jobs != 0) {
    add_cycles("load_cycles", phases.load(),
               "With a driver: those in which a register is written, or a master reads.");
  }
  if (listing || (jobs != 0 && phases.knows_compute())) {
    add_cycles("compute_cycles", phases.compute(),
               "Of the others, those in which it is busy or, with no idle signal, that lie between "
               "a write and an interrupt.");
    add_cycles("output_cycles", phases.output(),
               "Those in which a master writes, or a register is read while it does not compute.");
  }
  out.push_back({"register_reads", listing ? 0 : block_->register_reads(), "accesses",
                 "On its slave port, polls included."});
  out.push_back({"register_writes", listing ? 0 : block_->register_writes(), "accesses",
                 "The same for writes."});
}

void RtlDevice::warn(std::vector<std::string>& warnings, Cycles /*bus_cycles*/) const {
  if (shell_ != nullptr) return warn_of_failures(warnings, name, shell_totals());
  const auto [read, written] = activity().traffic;
  if (block_->runner().has_narrow_master() &&
      read.beats + written.beats > read.bursts + written.bursts) {
    warnings.push_back(
        fmt::format("a master of {} is narrower than the bus, so each beat becomes a separate "
                    "transaction and counts against bus.outstanding; to keep its bursts, set "
                    "bus.width to the master's width",
                    name));
  }
  if (const auto offset = block_->runner().registers().unknown_read()) {
    warnings.push_back(fmt::format(
        "register {:#x} of {} was read while some of its bits were U, X or Z, and those read as "
        "random; reset or drive them",
        *offset, name));
  }
}

std::vector<Unused> RtlDevice::unused() const {
  if (!has_streams()) {
    return {{{"fifo", "queue", "unaligned", "counters"},
             "on a block without streams, which has no shell"}};
  }
  return {{{"size"}, "on a core with streams, whose registers are the shell's"}};
}

MasterActivity RtlDevice::activity() const {
  if (placed_ == nullptr) return {};
  return {.traffic = placed_->block->traffic(), .priority = config_.priority};
}

}  // namespace pqvp
