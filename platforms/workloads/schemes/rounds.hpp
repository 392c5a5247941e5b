#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <vector>

#include "models/crypto/schemes/table.h"

namespace pqvp::schemes {

/// Warns if a sample of signatures is over a quarter away from the scheme's mean rounds.
inline void warn_of_rounds(std::vector<std::string>& warnings, const pqvp_scheme& scheme,
                           double mean) {
  const double expected = scheme.expected_rounds;
  if (mean == 0 || std::abs(mean - expected) <= expected / 4) return;
  warnings.push_back(
      fmt::format("signing took {:.3g} rounds on average, where {} expects {}, so its time is not "
                  "typical; raise workload.jobs, and compare only runs with the same seed and jobs",
                  mean, scheme.name, expected));
}

}  // namespace pqvp::schemes
