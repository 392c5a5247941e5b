#include "platforms/devices/cpu.hpp"

#include "models/kernel/input_error.hpp"

namespace pqvp {

void CpuDevice::declare(Parameters& p) {
  config_.declare(p);
  p.text("clock", "clock", clock_,
         "Its clock, by default the bus's. From any other it reaches the bus through a crossing.");
  declare_priority(p, priority_);
}

void CpuDevice::check(const BusConfig& bus) {
  if (clock_.empty()) clock_ = bus.clock;
}

void CpuDevice::prepare(Platform& platform) {
  if (!platform.cpu_name.empty()) {
    throw InputError(name + ".type",
                     "is cpu, but so is " + platform.cpu_name + ", and a platform has one");
  }
  platform.cpu_name = name;
  platform.registers_get_four_phases = config_.port == CpuConfig::Port::shared;
}

void CpuDevice::complete(Platform& platform) {
  if (!platform.runs_firmware) return;
  built_ = platform.processor = &platform.make<Processor>(
      "processor", platform, config_, platform.use_clock(name, clock_), priority_);
}

void CpuDevice::report(Statistics& out, Cycles /*bus_cycles*/) const {
  const Cpu* const cpu = built_ != nullptr ? &built_->cpu : nullptr;
  const Cpu::Counts counts = cpu != nullptr ? cpu->counts() : Cpu::Counts{};
  const auto hertz = static_cast<std::int64_t>(cpu != nullptr ? cpu->clock().hertz() : 0);
  const auto [read, written] = cpu != nullptr ? cpu->traffic() : MasterTraffic{};
  out.insert(
      out.end(),
      {{"clock_hz", hertz, "Hz", "The clock that its cycles count; 0 if no firmware ran."},
       {"instructions", counts.instructions, "", "Those that it completed."},
       {"cycles", counts.cycles, "cycles", "From power-up to the end, asleep or not."},
       {"sleep_cycles", counts.sleep_cycles, "cycles", "Of those, asleep in wfi."},
       {"bus_wait_cycles", counts.bus_wait_cycles, "cycles", "Of those, waiting for the bus."},
       {"bus_accesses", read.bursts + written.bursts, "",
        "Loads and stores over the bus: to registers, and with a shared port to memory too."},
       {"interrupts", counts.interrupts, "", "Interrupts taken."},
       {"exceptions", counts.exceptions, "", "Exceptions taken."}});
  activity().traffic.report(out);
}

std::vector<Unused> CpuDevice::unused() const {
  if (built_ == nullptr) {
    return {{{}, "since the workload runs no firmware; choose kem or soc, or add --elf FILE"}};
  }
  if (config_.port == CpuConfig::Port::shared) {
    return {{{"memory_wait"}, "on a shared port; set the memory's latency instead"}};
  }
  return {{{"priority"}, "until " + name + ".port is shared"}};
}

MasterActivity CpuDevice::activity() const {
  if (built_ == nullptr || config_.port != CpuConfig::Port::shared) return {};
  MasterTraffic traffic = built_->cpu.traffic();
  traffic.read.times = built_->times.reads;
  traffic.written.times = built_->times.writes;
  return {.traffic = traffic, .priority = priority_};
}

}  // namespace pqvp
