#include "platforms/cpu_device.hpp"

#include "models/cpu/cpu.hpp"

namespace pqvp {

void CpuDevice::declare(Parameters& p) {
  slot_.config.declare(p);
  p.text("clock", "clock", slot_.clock,
         "Its clock, by default the bus's. From any other it reaches the bus through a crossing.");
  declare_priority(p, slot_.priority);
}

void CpuDevice::check(const BusConfig& bus) {
  if (slot_.clock.empty()) slot_.clock = bus.clock;
}

void CpuDevice::build(const std::string& name, Platform& platform) {
  slot_.name = name;
  platform.offer_cpu(slot_);
}

void CpuDevice::report(Statistics& out, Cycles /*bus_cycles*/) const {
  const Cpu* const cpu = slot_.built;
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
  if (slot_.built == nullptr) {
    return {{{}, "since the workload runs no firmware; choose kem or soc, or add --elf FILE"}};
  }
  if (slot_.config.port == CpuConfig::Port::shared) {
    return {{{"memory_wait"}, "on a shared port; set the memory's latency instead"}};
  }
  return {{{"priority"}, "until " + slot_.name + ".port is shared"}};
}

MasterActivity CpuDevice::activity() const {
  if (slot_.built == nullptr || slot_.config.port != CpuConfig::Port::shared) return {};
  MasterTraffic traffic = slot_.built->traffic();
  traffic.read.times = slot_.times.reads;
  traffic.written.times = slot_.times.writes;
  return {.traffic = traffic, .priority = slot_.priority};
}

}  // namespace pqvp
