#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "models/accelerators/multiplier.hpp"
#include "platforms/workloads/workload.hpp"

namespace pqvp {

/// Finds a `ring` that the user gave in vain. On a multiplier for all rings it only names the jobs'
/// default, which a workload may overrule.
class GivenRings {
 public:
  void note(std::span<const DeviceSettings> devices) {
    for (const DeviceSettings& settings : devices) {
      if (settings.device->given.contains("ring")) names_.insert(settings.name);
    }
  }

  /// `used` are the rings of the device's jobs, and `chooser` is what chose them.
  void warn(std::vector<std::string>& warnings, const PlacedBlock& placed,
            const std::vector<const pqvp_ring*>& used, std::string_view chooser) const {
    if (!names_.contains(placed.name)) return;
    const pqvp_ring* const usual = pqvp_ring_by_id(placed.services.product.usual_ring);
    if (usual == nullptr || std::ranges::count(used, usual) != 0) return;
    // Such a ring shapes the hardware.
    if (rings_of(placed.services.product).size() <= rings_covered_by(*usual).size()) return;
    warnings.push_back(fmt::format(
        "{0}.ring has no effect, since {0} supports several rings and {1} picks the ring; drop it",
        placed.name, chooser));
  }

 private:
  std::set<std::string> names_;
};

}  // namespace pqvp
