#include "platforms/devices/cpu.hpp"

#include "models/kernel/input_error.hpp"

namespace pqvp {

void report_caches(Statistics& out, const Spent& spent) {
  const auto& [cycles, instructions, icache, dcache] = spent;
  out.insert(out.end(),
             {{"icache_hits", icache.hits(), "", "With caches: fetches that found their line."},
              {"icache_misses", icache.misses, "", "Those that did not."},
              {"icache_stall_cycles", icache.stall_cycles, "cycles", "Lost to those."},
              {"dcache_hits", dcache.hits(), "", "Loads and stores that found their line."},
              {"dcache_misses", dcache.misses, "", "Those that did not."},
              {"dcache_stall_cycles", dcache.stall_cycles, "cycles",
               "Lost to those, and to waiting for the write buffer."}});
}

void CpuDevice::declare(Parameters& p) {
  config_.declare(p);
  p.text("clock", "clock", clock_,
         "Its clock, by default the bus's. From any other it reaches the bus through a crossing.");
  declare_priority(p, priority_);
  p.energy("cycle_energy", cycle_energy_,
           "For energy: that of each cycle in which it is awake, with its caches or private port.");
  p.power("static_power", static_power_, "For energy: what it draws all the time, asleep too.");
}

void CpuDevice::check(const BusConfig& bus) {
  if (clock_.empty()) clock_ = bus.clock;
  if (given.contains("memory_wait") && !given.contains("port")) {
    config_.port = CpuConfig::Port::private_ram;
  }
  config_.apply_timing(given);
  config_.check();
}

void CpuDevice::prepare(Platform& platform) {
  if (!platform.cpu_name.empty()) {
    throw InputError(name + ".type",
                     "is cpu, but so is " + platform.cpu_name + ", and a platform has one");
  }
  platform.cpu_name = name;
  platform.registers_get_four_phases =
      platform.runs_firmware && config_.port != CpuConfig::Port::private_ram;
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
       {"bus_wait_cycles", counts.bus_wait_cycles, "cycles",
        "Of those, waiting for the bus: for registers, misses and writes."},
       {"bus_accesses", read.bursts + written.bursts, "",
        "Its bursts: to registers, for its caches, and with a shared port every load and store."},
       {"interrupts", counts.interrupts, "", "Interrupts taken."},
       {"exceptions", counts.exceptions, "", "Exceptions taken."}});
  Spent all;
  if (cpu != nullptr) {
    for (const auto& [pc, spent] : cpu->profile()) all += spent;
  }
  if (cpu == nullptr || config_.port == CpuConfig::Port::cached) {
    report_caches(out, all);
    out.push_back({"write_backs", counts.write_backs, "", "Dirty lines written to memory."});
  }
  activity().traffic.report(out);
}

std::vector<Unused> CpuDevice::unused() const {
  if (built_ == nullptr) {
    return {{{}, "since the workload runs no firmware; choose kem or soc, or add --elf FILE"}};
  }
  std::vector<Unused> unused;
  if (config_.port == CpuConfig::Port::private_ram) {
    unused.push_back({{"priority"}, "on a private port; set " + name + ".port to cached"});
  } else {
    unused.push_back(
        {{"memory_wait"}, "unless " + name + ".port is private; set the memory's latency instead"});
  }
  if (config_.port != CpuConfig::Port::cached) {
    unused.push_back({{"icache", "icache_line", "icache_ways", "dcache", "dcache_line",
                       "dcache_ways", "write_policy", "coherent"},
                      "until " + name + ".port is cached"});
  }
  return unused;
}

MasterActivity CpuDevice::activity() const {
  if (built_ == nullptr || config_.port == CpuConfig::Port::private_ram) return {};
  MasterTraffic traffic = built_->cpu.traffic();
  traffic.read.times = built_->times.reads;
  traffic.written.times = built_->times.writes;
  return {.traffic = traffic, .priority = priority_, .is_cpu = true};
}

}  // namespace pqvp
