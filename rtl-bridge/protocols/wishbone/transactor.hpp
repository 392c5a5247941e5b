#pragma once

#include "rtl-bridge/protocols/table.hpp"

namespace pqvp {

/// Classic cycles, in which STB stays high until the answer; pipelined ones if there is a STALL.
Protocol wishbone_protocol();
/// STB is high for one cycle in which STALL is not.
Protocol pipelined_wishbone_protocol();

}  // namespace pqvp
