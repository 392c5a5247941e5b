#pragma once

#include <istream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "platforms/devices/device.hpp"
#include "platforms/devices/documents.hpp"
#include "platforms/sim/technology_config.hpp"
#include "platforms/workloads/workload.hpp"

namespace pqvp {

/// A run's settings, checked, with the devices and the workload that they belong to.
struct Configuration {
  struct NamedDevice {
    std::string name;
    const DeviceType* type;
    std::unique_ptr<Device> device;
  };

  /// Reads resolved JSON, which the `pqvp` command makes from YAML. Throws an InputError.
  explicit Configuration(std::istream& json);

  std::map<std::string, std::string> plugins;  ///< the hash of each file
  Clocks clocks;
  BusConfig bus;
  SimulationConfig simulation;
  TechnologyConfig technology;
  Documents documents;
  std::vector<NamedDevice> devices;
  std::vector<Window> disabled;  ///< where the registers of those that are left out would lie
  const WorkloadType* workload_type = nullptr;
  std::unique_ptr<Workload> workload;
};

/// Of configurations and results.
inline constexpr std::int64_t file_format = 1;

}  // namespace pqvp
