#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include "platforms/firmware/drivers/pqvp_accelerator.h"
#include "platforms/machine/stopwatch.hpp"

namespace pqvp {

/// Does a batch of some work, and gives the CPU seconds of one piece.
using Subject = std::function<double()>;
/// By the names that speed/targets.py uses.
using Subjects = std::map<std::string, Subject>;

/// Each builds its platforms. The simulation starts once, after all are built.
Subjects product_subjects();
Subjects multiplier_subjects();
Subjects transaction_subjects();

inline void require(pqvp_status status) {
  if (status != PQVP_OK) throw std::runtime_error(pqvp_status_text(status));
}

template <typename Work>
double seconds_of(Work work) {
  Stopwatch stopwatch;
  stopwatch.start();
  work();
  stopwatch.stop();
  return stopwatch.seconds();
}

}  // namespace pqvp
