#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "models/kernel/failure.hpp"
#include "platforms/sim/configuration.hpp"

namespace pqvp {

struct Result {
  std::optional<FailureReport> failure;
  std::vector<std::string> warnings;
  std::map<std::string, std::string> rtl_hashes;  ///< by device
  std::map<std::string, std::string> driver_hashes;
  std::string elf_hash;
  Statistics figures;  ///< by their full, dotted names
};

/// Builds the platform and runs the workload, which a process can do only once. Throws an
/// InputError for a platform that cannot be built, or a timeline that cannot be written; any other
/// failure is part of the result.
Result simulate(Configuration& configuration, const std::filesystem::path& trace_dir);

/// Has every device wire itself. Throws an InputError.
void wire(const Configuration& configuration, Platform& platform);

}  // namespace pqvp
