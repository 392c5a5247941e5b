#pragma once

#include <map>
#include <string>

#include "platforms/workloads/kem/cost.hpp"

namespace pqvp::kem {

struct Baseline {
  std::map<std::string, Split> operations;
  std::string problem;  ///< why there are none
};

/// Simulates the first `jobs` jobs of a configuration again, with no accelerator. SystemC builds
/// one platform in a process, so this starts pqvp-sim once more.
Baseline measure_baseline(const std::string& configuration, const std::string& scheme,
                          std::int64_t jobs);

}  // namespace pqvp::kem
