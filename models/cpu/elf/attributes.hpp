#pragma once

#include <string>
#include <string_view>

namespace pqvp {

/// The ISA string in a .riscv.attributes section, such as "rv32i2p1_m2p0_zicsr2p0". Empty if there
/// is none that can be understood.
std::string architecture_in(std::string_view section);

}  // namespace pqvp
