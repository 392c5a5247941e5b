#pragma once

#include "rtl-bridge/protocols/table.hpp"

namespace pqvp {

/// A setup cycle, then access cycles until PREADY.
Protocol apb_protocol();

}  // namespace pqvp
