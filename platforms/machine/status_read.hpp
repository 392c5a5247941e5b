#pragma once

#include <bit>

#include "models/cpu/debug.hpp"
#include "models/cpu/instruction.hpp"

namespace pqvp {

/// Whether the code after the load at `pc` plainly tests bit 0 of what it loads. In a 16550's line
/// status that tells a look for input from a wait for the transmitter, which the bus cannot.
inline bool tests_lowest_bit(GuestMemory& memory, std::uint32_t pc) {
  const auto next = [&] {
    std::array<std::uint8_t, 4> bytes{};
    memory.read(pc, bytes);
    const auto bits = std::bit_cast<std::uint32_t>(bytes);
    const Instruction in = decode((bits & 3U) == 3 ? bits : bits & 0xFFFFU);
    pc += in.bytes();
    return in;
  };
  std::uint8_t holder = next().rd;
  for (int left = 8; left > 0; --left) {
    const Instruction in = next();
    if (in.among(Opcode::jal, Opcode::jalr)) return false;
    if (in.opcode == Opcode::andi && in.rs1 == holder) {
      if (in.immediate != 0xFF) return (in.immediate & 1U) != 0;
      holder = in.rd;
    } else if (in.rd == holder) {
      return false;
    }
  }
  return false;
}

}  // namespace pqvp
