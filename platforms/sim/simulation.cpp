#include "platforms/sim/simulation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"
#include "platforms/devices/block_driver.hpp"
#include "platforms/machine/call_trace.hpp"
#include "platforms/machine/firmware_run.hpp"
#include "platforms/sim/bus_report.hpp"
#include "platforms/sim/unused_settings.hpp"
#include "platforms/sim/wall_clock.hpp"
#include "rtl-bridge/runner/circuit.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

/// Ends a run that passes its time limit or makes no progress.
class Watchdog final : public sc_core::sc_module {
 public:
  Watchdog(const sc_core::sc_module_name& name, const Workload& workload,
           const SimulationConfig& config, const Platform& platform)
      : sc_module(name),
        workload_(workload),
        processor_(platform.processor),
        config_(config),
        patience_(platform.slowest_clock().edge(Cycles{config.job_timeout})) {
    SC_THREAD(watch_progress);
    if (config.max_time_ns != 0) SC_THREAD(watch_time);
    if (config.max_wall_time_ns != 0) {
      wall_clock_.emplace(std::chrono::nanoseconds(config.max_wall_time_ns));
      SC_THREAD(watch_wall_clock);
    }
  }

 private:
  SC_HAS_PROCESS(Watchdog);

  void watch_progress() {
    for (std::int64_t seen = -1; seen != workload_.progress(); wait(patience_)) {
      seen = workload_.progress();
      if (processor_ != nullptr && processor_->time_to_alarm() > patience_) {
        wait(processor_->time_to_alarm(), processor_->cpu.began_to_idle());
      }
    }
    fail(Failure::hang,
         fmt::format("no job ended in {} cycles, waiting for {}; if the platform is only slow, and "
                     "no master starves the others, raise simulation.job_timeout",
                     config_.job_timeout, workload_.pending()));
  }

  void watch_time() {
    const sc_time limit(static_cast<double>(config_.max_time_ns), sc_core::SC_NS);
    wait(limit);
    wait(sc_core::SC_ZERO_TIME);  // a workload that ends just at the limit has made it
    fail(Failure::time_limit, fmt::format("stopped at the time limit of {}, waiting for {}",
                                          limit.to_string(), workload_.pending()));
  }

  void watch_wall_clock() {
    wait(wall_clock_->expired());
    fail(Failure::time_limit,
         fmt::format("stopped at the wall-clock limit of {:g} s, waiting for {}",
                     static_cast<double>(config_.max_wall_time_ns) / 1e9, workload_.pending()));
  }

  const Workload& workload_;
  const Processor* processor_;
  SimulationConfig config_;
  sc_time patience_;
  std::optional<WallClock> wall_clock_;
};

/// Null unless the run is traced, and its workload has built firmware to run.
std::unique_ptr<CallTrace> trace_firmware(const Platform& platform) {
  if (platform.trace() == nullptr) return nullptr;
  for (sc_core::sc_object* module : sc_core::sc_get_top_level_objects()) {
    auto* const run = dynamic_cast<FirmwareRun*>(module);
    if (run == nullptr) continue;
    Track& track =
        platform.trace()->timeline.add_track(platform.cpu_name, "functions", Timeline::Rank::work);
    auto calls = std::make_unique<CallTrace>(track, run->cpu().clock(), run->image());
    run->cpu().report_to(*calls);
    return calls;
  }
  return nullptr;
}

void finish_trace(const Platform& platform, Result& result) {
  if (platform.trace() == nullptr) return;
  platform.trace()->timeline.finish();
  const sc_time from(static_cast<double>(platform.simulation().trace_from_ns), sc_core::SC_NS);
  if (from < sc_time_stamp() || from == sc_core::SC_ZERO_TIME) return;
  result.warnings.push_back(
      fmt::format("the trace is empty: its window begins at {}, and the run ended at {}",
                  from.to_string(), sc_time_stamp().to_string()));
}

/// The mean of so many jobs has a tenth of the spread of one.
constexpr std::int64_t jobs_to_average = 100;

bool is_active(const MasterActivity& master) {
  return master.traffic.read.bursts + master.traffic.written.bursts != 0;
}

void add(Statistics& out, const std::string& prefix, Statistics part) {
  for (Statistic& statistic : part) {
    statistic.name = prefix + "." + statistic.name;
    out.push_back(std::move(statistic));
  }
}

void remove_burst_times(Statistics& statistics) {
  Statistics times;
  BurstTimes{}.report(times);
  std::erase_if(statistics, [&](const Statistic& each) {
    return std::ranges::find(times, each.name, &Statistic::name) != times.end();
  });
}

void collect_of_rtl(const PlacedBlock& placed, Result& result) {
  result.rtl_hashes[placed.name] = placed.rtl_hash;
  if (placed.driver != nullptr) result.driver_hashes[placed.name] = placed.driver->hash();
  for (const std::string& assertion : placed.circuit->excused()) {
    result.warnings.push_back(fmt::format(
        "an assertion of {} failed during reset, when only `severity failure` ends a run: {}",
        placed.name, assertion));
  }
  if (placed.open_inputs.empty()) return;
  result.figures.push_back({"devices." + placed.name + ".open_inputs", placed.open_inputs});
  result.warnings.push_back(
      fmt::format("nothing drives these inputs of {}, so they are 0: {}; to drive a top-level "
                  "input, use `tie` or `slave.ports` in the manifest",
                  placed.name, fmt::join(placed.open_inputs, ", ")));
}

void collect(const Configuration& configuration, const Platform& platform, Result& result) {
  const sc_time& end = sc_time_stamp();
  const Cycles bus_cycles = platform.bus().clock().cycle_from(end);
  result.figures.push_back({"time_ns", end / sc_time(1, sc_core::SC_NS)});

  Statistics workload;
  configuration.workload->report(workload, end.to_seconds());
  add(result.figures, "workload", workload);

  configuration.workload->warn(result.warnings);

  const BusReport contention(configuration, platform.bus());
  const bool waits_known =
      contention.is_exact() && std::ranges::all_of(configuration.devices, [](auto& named) {
        return named.device->times_are_exact();
      });
  for (const auto& [name, type, device] : configuration.devices) {
    Statistics statistics{{"type", type->name}};
    device->report(statistics, bus_cycles);
    const MasterActivity master = device->activity();
    if (is_active(master) && !(waits_known && master.times_known)) remove_burst_times(statistics);
    add(result.figures, "devices." + name, statistics);
    device->warn(result.warnings, bus_cycles);
  }
  Statistics bus;
  contention.report(bus, bus_cycles);
  add(result.figures, "bus", bus);
  contention.warn(result.warnings, bus_cycles);
  if (!result.failure) warn_of_unused_settings(result.warnings, configuration, platform);
  const auto jobs = configuration.workload->jobs();
  if (!result.failure && jobs != 0 && jobs < jobs_to_average &&
      std::ranges::any_of(
          configuration.devices,
          [](auto& named) {
            const MasterActivity master = named.device->activity();
            return master.random && !master.loosely_timed;
          })) {
    result.warnings.push_back(fmt::format(
        "{} jobs are too few to average out random traffic, so the times depend on the seed; run "
        "{} or more",
        jobs, jobs_to_average));
  }
  for (const PlacedBlock* placed : platform.blocks()) {
    if (placed->circuit != nullptr && placed->name == placed->pool())
      collect_of_rtl(*placed, result);
  }
}

}  // namespace

/// RTL loads its data files as it is built, and fails there on a malformed one.
void wire(const Configuration& configuration, Platform& platform) try {
  for (const auto step : {&Device::prepare, &Device::build, &Device::fill_in, &Device::complete}) {
    for (const auto& named : configuration.devices) std::invoke(step, named.device, platform);
  }
} catch (const sc_core::sc_report& report) {
  throw InputError("", explain(report).message);
}

Result simulate(Configuration& configuration, const std::filesystem::path& trace_dir) {
  Workload& workload = *configuration.workload;
  within("workload", [&] { workload.check(); });

  Platform platform(configuration.clocks, configuration.bus, configuration.simulation, trace_dir);
  platform.runs_firmware = workload.runs_firmware();
  platform.accelerators_take_turns = workload.accelerators_take_turns();
  wire(configuration, platform);
  if (platform.processor != nullptr) platform.processor->disabled = configuration.disabled;
  Stopwatch stopwatch;
  workload.build(platform, stopwatch);
  const auto calls = trace_firmware(platform);
  const Watchdog watchdog(sc_core::sc_gen_unique_name("watchdog"), workload,
                          configuration.simulation, platform);

  Result result;
  try {
    sc_core::sc_start();  // the workload starts the stopwatch, after elaboration
  } catch (const std::exception& thrown) {
    result.failure = explain(thrown);
  }
  stopwatch.stop();
  const auto firmware = workload.conclude(result.failure);
  finish_trace(platform, result);
  if (!result.failure) within("workload", [&] { workload.commit(); });
  collect(configuration, platform, result);
  if (firmware) {
    add(result.figures, "firmware", firmware->statistics());
    result.elf_hash = firmware->elf_hash;
  }
  result.figures.push_back({"host.simulate_s", stopwatch.seconds()});
  return result;
}

}  // namespace pqvp
