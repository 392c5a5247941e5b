#pragma once

#include <cstdint>

/// The CSRs from which the server learns of traps.
namespace pqvp::gdb {

inline constexpr std::uint16_t mstatus = 0x300;
inline constexpr std::uint16_t mtvec = 0x305;
inline constexpr std::uint16_t mepc = 0x341;
inline constexpr std::uint16_t mcause = 0x342;

}  // namespace pqvp::gdb
