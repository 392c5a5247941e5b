#pragma once

#include "models/cpu/csr_file.hpp"
#include "models/cpu/hart.hpp"

namespace pqvp {

/// Remembers the last traps, and tells when they go round without the program getting on.
class TrapLog {
 public:
  void entered(const Trap& trap, const Hart& hart) {
    const bool straight_back = last_ && !in_handler_ && hart.retired == retired_at_return_;
    // A handler need not return. One that never does may well take interrupts and calls for ever.
    const bool calls = trap.cause == Cause::environment_call || trap.cause == Cause::user_call;
    const bool handler_faults = in_handler_ && !is_interrupt(trap.cause) && !calls;
    // A handler that faults as it saves registers moves sp each time.
    auto registers = hart.x;
    registers[Hart::sp] = registers[Hart::sink] = 0;
    const bool again = last_ && trap.pc == last_->pc && trap.cause == last_->cause &&
                       (trap.cause != Cause::illegal_instruction || trap.value == last_->value);
    const bool in_vain = straight_back || (handler_faults && registers == registers_);
    repeats_ = again && in_vain ? repeats_ + 1 : 0;
    registers_ = registers;
    if (!handler_faults) first_ = trap;
    last_ = trap;
    in_handler_ = true;
  }
  void left(std::int64_t retired) {
    in_handler_ = false;
    retired_at_return_ = retired;
  }

  void note_progress() {
    if (last_ && is_interrupt(last_->cause)) repeats_ = 0;
  }

  static constexpr int repeats_of_a_loop = 10'000;
  [[nodiscard]] bool loops() const { return repeats_ != 0 && repeats_ % repeats_of_a_loop == 0; }

  [[nodiscard]] const std::optional<Trap>& last() const { return last_; }
  /// The trap whose handler has not returned, if there is one. It differs from the last if that
  /// handler has itself faulted.
  [[nodiscard]] std::optional<Trap> unfinished() const {
    return in_handler_ ? std::optional(first_) : std::nullopt;
  }

 private:
  Trap first_;
  std::optional<Trap> last_;
  decltype(Hart::x) registers_{};
  bool in_handler_ = false;
  std::int64_t retired_at_return_ = 0;
  std::int64_t repeats_ = 0;
};

}  // namespace pqvp
