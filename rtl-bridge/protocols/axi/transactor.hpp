#pragma once

#include "rtl-bridge/protocols/table.hpp"

namespace pqvp {

/// A write's address and data are offered together, and the response is always taken at once.
Protocol axi4_lite_protocol();
/// The same, as bursts of one beat of four bytes.
Protocol axi4_protocol();

}  // namespace pqvp
