#pragma once

#include <span>
#include <string>

#include "models/cpu/debug.hpp"

namespace pqvp::gdb {

/// GDB's own number for CSR 0, after the integer registers, pc and the floating-point registers.
inline constexpr unsigned first_csr_register = 65;

/// target.xml, from which GDB learns the architecture and the registers.
std::string target_description(std::span<const CsrName> csrs);

}  // namespace pqvp::gdb
