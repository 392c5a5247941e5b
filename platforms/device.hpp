#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/kernel/statistics.hpp"
#include "platforms/platform.hpp"
#include "rtl-bridge/plugin/design.hpp"

namespace pqvp {

class Documents;

/// What a device did as bus master.
struct MasterActivity {
  MasterTraffic traffic;
  bool loosely_timed = false;
  int priority = 0;
  bool random = false;      ///< whether the seed decides when it asks for the bus
  bool times_known = true;  ///< if not, those in `traffic` are wrong even on an idle bus
};

/// Parameters that could not act in a run.
struct Unused {
  std::vector<std::string> parameters;  ///< none stands for all that shape the device's work
  std::string why;                      ///< with the fix, to follow "has no effect"
};

/// One entry under `devices`: its parameters, then its part of the platform, then its results.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual void declare(Parameters& parameters) = 0;
  /// If not, it is left out of the platform and of the result.
  [[nodiscard]] virtual bool enabled() const { return true; }
  /// An accelerator's core, as its parameters now stand. It may throw as `check` does.
  [[nodiscard]] virtual std::unique_ptr<Core> make_core() const { return nullptr; }
  /// Takes the documents that its parameters name. It comes before `check`.
  virtual void load(const Documents& /*documents*/) {}
  /// Throws an InputError, with the parameter's own name as key, for values that do not go
  /// together. It is cheap, and comes before anything is built.
  virtual void check(const BusConfig& /*bus*/) {}
  virtual void build(const std::string& name, Platform& platform) = 0;

  /// Before `build` it gives the same statistics, as zeros.
  virtual void report(Statistics& /*out*/, Cycles /*bus_cycles*/) const {}
  virtual void warn(std::vector<std::string>& /*warnings*/, Cycles /*bus_cycles*/) const {}
  /// After a run that ended well, whatever values they have.
  [[nodiscard]] virtual std::vector<Unused> unused() const { return {}; }
  [[nodiscard]] virtual MasterActivity activity() const { return {}; }
  /// Valid after `check`.
  [[nodiscard]] virtual std::optional<RtlDesign> rtl(const BusConfig& /*bus*/) const { return {}; }
};

enum class DeviceKind : std::uint8_t { memory, cpu, master, accelerator };

struct DeviceType {
  std::string name;
  std::string help;
  DeviceKind kind;
  std::function<std::unique_ptr<Device>()> make;
};

/// Every type that a platform file can name.
const std::vector<DeviceType>& device_types();

}  // namespace pqvp
