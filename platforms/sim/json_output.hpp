#pragma once

#include <string>

#include "models/kernel/input_error.hpp"
#include "platforms/sim/simulation.hpp"

namespace pqvp {

/// Every device type, workload, parameter, statistic and ring.
std::string description_json();

/// What Verilator is given for each accelerator.
std::string rtl_json(const Configuration& configuration);
/// Throws an InputError for what the compiler sees wrong in a device's RTL.
std::string outline_json(const Configuration& configuration, const std::string& device);

std::string result_json(Configuration& configuration, const Result& result);

std::string error_json(const InputError& error);

}  // namespace pqvp
