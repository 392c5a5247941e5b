#pragma once

#include <cstdint>

#include "models/cpu/debug.hpp"

namespace pqvp::gdb {

/// One instruction of the program, as GDB asks for it, made of one or more of the CPU's steps.
///
/// If an interrupt comes first, its handler runs unseen and then the instruction does. Holding the
/// interrupt back would change the program's timing, and stopping in the handler would derail
/// `next`.
class Step {
 public:
  /// Just before the CPU's first step.
  explicit Step(DebugTarget& target)
      : pc_(target.read_register(DebugTarget::pc_register)),
        sp_(target.read_register(sp_register)) {}

  /// After each of the CPU's steps: whether it has to make another.
  bool goes_on(DebugTarget& target);

 private:
  static constexpr unsigned sp_register = 2;

  std::uint32_t pc_;
  std::uint32_t sp_;
  bool in_handler_ = false;
};

/// Moves pc past an `ebreak` at `address`, if pc is there and the instruction is still one.
/// GDB leaves that to the server, and the CPU would halt there for ever.
bool skip_ebreak(DebugTarget& target, std::uint32_t address);

}  // namespace pqvp::gdb
