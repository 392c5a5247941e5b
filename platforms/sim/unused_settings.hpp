#pragma once

#include <string>
#include <vector>

#include "platforms/sim/configuration.hpp"

namespace pqvp {

/// After a run that ended well, warns of the settings of the bus, the simulation and the devices
/// that could not act in it. A setting counts if it was given and differs from its default.
///
/// Each warning begins "KEY has no effect" or "KEYS have no effect", by which `pqvp` knows it.
void warn_of_unused_settings(std::vector<std::string>& warnings, const Configuration& configuration,
                             const Platform& platform);

}  // namespace pqvp
