#pragma once

#include "rtl-bridge/protocols/table.hpp"

namespace pqvp {

/// Single transfers, with an idle one in each data phase.
Protocol ahb_lite_protocol();

}  // namespace pqvp
