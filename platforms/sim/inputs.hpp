#pragma once

#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "platforms/sim/configuration.hpp"
#include "rtl-bridge/plugin/watcher.hpp"

namespace pqvp {

/// Sets up the InputLog from a configuration's `inputs`, and gives the configuration to read again.
std::istringstream take_input_settings(std::istream& json);

/// Throws an InputError if the RTL was stopped for opening the workload's output.
void check_output_was_no_input();

/// Logs the files that building these devices reads, as far as each design compiles.
void survey_inputs(const Configuration& configuration, std::span<const std::string> devices);

/// Replaces this process with the command.
[[noreturn]] void become_watched(const Watch& watch, const std::vector<std::string>& command);

}  // namespace pqvp
