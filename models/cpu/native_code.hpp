#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "models/cpu/operations.hpp"

namespace pqvp {

/// Handlers in the host's own machine code, for the instructions of which compiled C mostly
/// consists. A dispatch costs more than any of these, and here they follow each other with none.
///
/// Each does just what the portable handler does. On a host that is not x86-64, or that lets no
/// memory be both written and executed, there are none.
class NativeCode {
 public:
  explicit NativeCode(const Hart& hart);
  NativeCode(const NativeCode&) = delete;
  NativeCode& operator=(const NativeCode&) = delete;
  ~NativeCode();

  /// Replaces the handlers that it can. `opcodes` has `illegal` for an operation that is no plain
  /// instruction, as the last is not. The operations must not move.
  void compile(std::span<Operation> operations, std::span<const Opcode> opcodes);
  /// None of its handlers is held any more.
  void clear();

 private:
  /// False, with nothing emitted, for an opcode that it lacks.
  bool emit_operation(Opcode opcode, const Operation& op, std::size_t refusal);
  void emit_access(Opcode opcode, const Operation& op, std::size_t refusal);
  /// An instruction whose memory operand is that member of the hart, and whose register is `reg`.
  template <typename Member>
  void emit_on(std::initializer_list<int> code, int reg, const Member& member);
  void emit_jump_if(int condition, std::size_t target);
  void emit(std::initializer_list<int> bytes);
  template <typename Value>
  void emit_value(Value value);

  const Hart& hart_;
  std::span<std::uint8_t> arena_;
  std::size_t used_ = 0;
};

}  // namespace pqvp
