#pragma once

#include <string>

#include "models/cpu/debug.hpp"
#include "models/cpu/gdb/points.hpp"

namespace pqvp::gdb {

/// The packet that tells GDB why the CPU has halted.
std::string stop_reply(DebugTarget& target, const Halt& halt, const Points& points);

}  // namespace pqvp::gdb
