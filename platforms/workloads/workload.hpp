#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/kernel/failure.hpp"
#include "models/kernel/statistics.hpp"
#include "platforms/devices/device.hpp"
#include "platforms/devices/platform.hpp"
#include "platforms/machine/firmware_report.hpp"
#include "platforms/machine/stopwatch.hpp"

namespace pqvp {

class Documents;

/// A device whose parameters are set, and not yet checked.
struct DeviceSettings {
  std::string name;
  const DeviceType* type;
  Device* device;
};

/// The work that a run does. It ends the run with `sc_stop`, or with `fail`.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  virtual void declare(Parameters& parameters) = 0;
  /// It may set devices' parameters that were not given. Keys of errors are full ones.
  virtual void fit(std::span<const DeviceSettings> /*devices*/) {}
  /// Takes the documents that its parameters name. It comes before `check`.
  virtual void load(const Documents& /*documents*/) {}
  /// Reads and checks its files, before any RTL is built. Keys of errors are the parameters' own.
  virtual void check() = 0;
  /// It stops `stopwatch` while it makes and checks data.
  virtual void build(Platform& platform, Stopwatch& stopwatch) = 0;

  /// Grows for as long as the work goes on.
  [[nodiscard]] virtual std::int64_t progress() const = 0;
  /// How many pieces of work it has done, over which its figures average.
  [[nodiscard]] virtual std::int64_t jobs() const { return progress(); }
  /// What it is waiting for, to follow "waiting for".
  [[nodiscard]] virtual std::string pending() const = 0;
  /// Whether the platform needs its CPU.
  [[nodiscard]] virtual bool runs_firmware() const { return false; }
  /// Whether only one accelerator is at work at any time, so that they cannot contend.
  [[nodiscard]] virtual bool accelerators_take_turns() const { return false; }
  /// Whether a run that did not fail has verified anything.
  [[nodiscard]] virtual bool checked_something() const { return true; }
  /// Comes when the simulation has ended, well or not. It may add to the failure's message.
  [[nodiscard]] virtual std::optional<FirmwareReport> conclude(
      std::optional<FailureReport>& /*failure*/) {
    return std::nullopt;
  }
  /// Keeps its output, after a run in which everything was right.
  virtual void commit() {}
  /// Before `build` it gives its usual statistics, as zeros.
  virtual void report(Statistics& out, double simulated_seconds) const = 0;
  virtual void warn(std::vector<std::string>& /*warnings*/) const {}

  std::set<std::string> given;  ///< the parameters that are not left at their defaults
};

/// What the presets ask for, of `polymul` and `kem`.
inline constexpr std::int64_t usual_jobs = 8;

/// The warning for a number of jobs that an input file with `listed` overrules.
inline std::string jobs_in_vain(std::int64_t listed) {
  return "workload.jobs has no effect, since workload.input lists " + std::to_string(listed) +
         "; drop it, or change the file";
}

struct WorkloadType {
  std::string name;
  std::string help;
  std::function<std::unique_ptr<Workload>()> make;
};

const std::vector<WorkloadType>& workload_types();

}  // namespace pqvp
