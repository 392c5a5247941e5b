#include "platforms/devices/memory.hpp"

#include <fmt/format.h>

#include "models/kernel/input_error.hpp"

namespace pqvp {

Memory& wire_memory(Platform& platform, const std::string& name, std::uint64_t base,
                    const Memory::Config& config, const std::string& clock_name) {
  const Crossing crossing = platform.use_clock(name, clock_name);
  Memory& memory = within(name, [&]() -> Memory& {
    return platform.make<Memory>(name, config, crossing, platform.bus().config().bytes());
  });
  if (platform.accelerators_take_turns) memory.let_loose_masters_take_turns();
  platform.add_memory({name, base, config.size}, memory);
  return memory;
}

void MemoryDevice::declare(Parameters& p) {
  p.address("base", base_, "Address of its first byte.");
  p.text("clock", "clock", clock_,
         "The clock that its cycles count, by default the bus's. Any other is reached through a "
         "crossing.");
  config_.declare(p);
  p.energy("read_energy", read_energy_, "For energy: that of each byte of a beat that is read.");
  p.energy("write_energy", write_energy_, "The same for one that is written.");
  p.power("static_power", static_power_, "For energy: what it draws all the time.");
}

void MemoryDevice::check(const BusConfig& bus) {
  if (clock_.empty()) clock_ = bus.clock;
  config_.check();
}

void MemoryDevice::prepare(Platform& platform) {
  module_ = &wire_memory(platform, name, base_, config_, clock_);
  bus_ = &platform.bus();
}

void MemoryDevice::report(Statistics& out, Cycles bus_cycles) const {
  const bool built = module_ != nullptr;
  const auto counts = built ? module_->counts() : MemoryTiming::Counts{};
  const Cycles waited = built ? bus_->clock().cycle_from(counts.waited) : Cycles{};
  out.insert(
      out.end(),
      {{"waited_for", built && module_->was_timed(), "",
        "Whether any master waited for its latency."},
       {"row_hits", counts.row_hits, "",
        "Of a DRAM: accesses to an open row. A burst counts once for each of its rows."},
       {"row_misses", counts.row_misses, "", "Accesses that had to open their row."},
       {"turnarounds", counts.turnarounds, "", "Changes between reading and writing."},
       {"bank_wait_cycles", waited.count(), "cycles",
        "Bus cycles that bursts waited in the DRAM for their first command, summed over them."}});
  if (built && !module_->is_paced()) return;
  const sc_core::sc_time busy = config_.is_dram() ? counts.reading + counts.writing
                                                  : std::max(counts.reading, counts.writing);
  out.push_back({"utilisation", bus_cycles > Cycles{} ? busy / bus_->clock().edge(bus_cycles) : 0.0,
                 "",
                 "Share of the time for which a DRAM's data bus was in use, or the busier port of "
                 "a memory with its own clock or a narrow width."});
}

void MemoryDevice::warn(std::vector<std::string>& warnings, Cycles /*bus_cycles*/) const {
  if (times_are_exact()) return;
  warnings.push_back(
      fmt::format("at LT, {} does not interleave or reorder requests as it would at AT, so "
                  "times and row counts are approximate; run at AT for exact ones",
                  name));
}

std::vector<Unused> MemoryDevice::unused() const {
  std::vector<Unused> unused;
  std::vector<std::string> of_banks{"row_size",   "row_hit",          "row_miss",
                                    "turnaround", "refresh_interval", "refresh_time"};
  if (config_.has_standard()) {
    of_banks.emplace_back("banks");
    unused.push_back({of_banks, "since " + name + ".standard gives the DRAM's times"});
  } else if (config_.rows.banks == 0) {
    of_banks.emplace_back("age_limit");
    unused.push_back({of_banks, "until " + name + ".banks is set"});
  } else if (config_.rows.refresh_interval_ns == 0) {
    unused.push_back({{"refresh_time"}, "until " + name + ".refresh_interval is above 0"});
  }
  if (!module_->is_paced()) {
    unused.push_back({{"queue", "width"}, "on a plain memory that keeps up with the bus"});
  }
  if (!module_->was_timed()) {
    unused.push_back(
        {{},
         fmt::format("since no master waited for {}; name it in workload.memory, .data "
                     "or .code, and do not give the CPU a private port",
                     name)});
  }
  return unused;
}

}  // namespace pqvp
