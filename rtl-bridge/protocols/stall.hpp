#pragma once

#include <string>

#include "models/kernel/cycles.hpp"

namespace pqvp {

/// A transactor's wait for the RTL to raise a signal.
struct Stall {
  std::string signal;
  Cycles since;
};

}  // namespace pqvp
