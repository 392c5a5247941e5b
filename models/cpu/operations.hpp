#pragma once

#include "models/cpu/hart.hpp"
#include "models/cpu/instruction.hpp"

namespace pqvp {

/// A predecoded instruction in a block. Its handler ends by calling the next one's, which the
/// compiler makes a jump, so that each has a branch of its own to be predicted.
struct Operation {
  /// What the last handler returns, unless it is the `index` of an instruction that it cannot do.
  static constexpr int ran_through = -1;
  static constexpr int jumped = -2;

  /// When a block begins, the hart's pc is the address that follows it.
  using Handler = int (*)(Hart&, const Operation*);

  Handler run = nullptr;
  std::uint32_t immediate = 0;
  std::uint8_t rd = 0;
  std::uint8_t rs1 = 0;
  std::uint8_t rs2 = 0;
  std::uint8_t index = 0;  ///< of its instruction in the block
};

/// For the instruction at `pc`. What touches more than registers and fast memory returns its index.
Operation operation_for(const Instruction& instruction, std::uint32_t pc, std::uint8_t index);

/// For a jump or a branch without the C extension. It returns its index for a misaligned target.
Operation::Handler aligned_jump(Opcode opcode);

// These stand for no instruction of their own.
Operation end_of_block();
Operation stop_at(std::uint8_t index);
/// `to_come` is what the next instruction adds to finish loading the stack pointer.
/// If the gauge refuses the value, it undoes that instruction, whose index it then gives.
Operation gauge_stack(bool adjusted, std::uint32_t to_come, std::uint8_t index);
/// Goes before an `add`, `sub` or `addi` whose result is on its way to the stack pointer.
Operation carve_stack(const Instruction& instruction);
/// `offset` is the cycles from the block's start.
Operation mark_activity(std::uint8_t activity, std::uint32_t offset);
/// Goes before `jump`, and tells the hart's observer of it. `end` is the cycles from the block's
/// start to the jump's end.
Operation report_jump(const Instruction& jump, std::uint32_t end);

}  // namespace pqvp
