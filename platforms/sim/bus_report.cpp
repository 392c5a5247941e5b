#include "platforms/sim/bus_report.hpp"

#include <fmt/format.h>

namespace pqvp {

BusReport::BusReport(const Configuration& configuration, const Interconnect& bus)
    : is_crossbar_(bus.config().topology == Topology::crossbar), loads_(bus.loads()) {
  for (const auto& [name, type, device] : configuration.devices) {
    const auto [read, written] = device->activity().traffic;
    if (device->activity().is_cpu) cpu_beats_ = std::max(read.beats, written.beats);
    all_.read_beats += read.beats;
    all_.write_beats += written.beats;
    if (read.bursts + written.bursts != 0) all_.masters.insert(name);
  }
  if (!is_crossbar_) judge(configuration, all_.masters);
  for (const TargetLoad& load : loads_) judge(configuration, load.masters);
}

void BusReport::judge(const Configuration& configuration, const std::set<std::string>& devices) {
  int rivals = 0;
  bool has_lt = false;
  bool has_cpu = false;
  bool has_turns = false;
  for (const auto& [name, type, device] : configuration.devices) {
    if (!devices.contains(name)) continue;
    const MasterActivity master = device->activity();
    const bool takes_turns = configuration.workload->accelerators_take_turns() &&
                             (type->design || offers_any(device->services()));
    has_lt |= master.loosely_timed;
    has_cpu |= master.is_cpu;
    if (!master.is_cpu && !(takes_turns && std::exchange(has_turns, true)))
      rivals += master.masters;
  }
  lt_met_others_ |= has_lt && rivals > 1;
  lt_met_cpu_ |= has_lt && has_cpu;
}

void BusReport::warn(std::vector<std::string>& warnings, Cycles cycles) const {
  constexpr double light_load = 0.05;
  if (lt_met_others_) {
    warnings.emplace_back(
        "several masters share the bus, and one at LT ignores contention: times are too low and "
        "bus utilisation is not valid; run them at AT");
  } else if (const double load = share(cpu_beats_, cycles); lt_met_cpu_ && load > light_load) {
    warnings.push_back(fmt::format(
        "the CPU takes {:.0f}% of a bus channel, and a master at LT ignores that traffic: times "
        "are too low wherever the two overlap; run at AT",
        100 * load));
  }
}

void BusReport::report(Statistics& out, Cycles cycles) const {
  std::int64_t read = is_crossbar_ ? 0 : all_.read_beats;
  std::int64_t written = is_crossbar_ ? 0 : all_.write_beats;
  for (const TargetLoad& load : is_crossbar_ ? loads_ : std::vector<TargetLoad>{}) {
    read = std::max(read, load.read_beats);
    written = std::max(written, load.write_beats);
  }
  out.insert(out.end(),
             {{"cycles", cycles.count(), "cycles", "Length of the run in the bus's clock."},
              {"read_beats", all_.read_beats, "beats",
               "Of all masters; a native driver's accesses are left out."},
              {"write_beats", all_.write_beats, "beats", "The same for writes."},
              {"read_utilisation", share(read, cycles), "",
               "Read beats in each cycle; on a crossbar, those of the busiest target."},
              {"write_utilisation", share(written, cycles), "", "The same for writes."},
              {"utilisation", share(read + written, cycles * 2), "", "The mean of the two."},
              {"contention_modelled", !lt_met_others_, "",
               "False if an LT master shared a channel with any master but the CPU."},
              {"lt_beside_cpu", lt_met_cpu_, "",
               "Whether one shared a channel with the CPU, which makes times somewhat low."}});
  for (const TargetLoad& load : loads_) {
    const std::string target = "targets." + load.name + ".";
    out.insert(out.end(),
               {{target + "read_utilisation", share(load.read_beats, cycles), "",
                 "Read beats in each cycle, of each target that a master used."},
                {target + "write_utilisation", share(load.write_beats, cycles), "",
                 "The same for writes."},
                {target + "read_beats", load.read_beats, "beats", "Those beats."},
                {target + "write_beats", load.write_beats, "beats", "The same for writes."}});
  }
}

}  // namespace pqvp
