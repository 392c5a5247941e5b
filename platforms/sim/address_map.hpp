#pragma once

#include <string>

#include "platforms/sim/configuration.hpp"

namespace pqvp {

/// What firmware finds on the platform, as JSON. It wires the devices as a run of firmware does,
/// whatever the workload, and throws the same InputErrors.
std::string address_map_json(const Configuration& configuration);

}  // namespace pqvp
