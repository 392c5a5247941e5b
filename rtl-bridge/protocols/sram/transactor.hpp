#pragma once

#include "rtl-bridge/protocols/table.hpp"

namespace pqvp {

/// The select is high for one cycle, or until a READY. Read data follows after a fixed latency.
Protocol sram_protocol();

}  // namespace pqvp
