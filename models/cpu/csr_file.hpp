#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/cpu/cpu_config.hpp"
#include "models/cpu/debug.hpp"
#include "models/cpu/pmp.hpp"

namespace pqvp {

/// Values of mcause.
enum class Cause : std::uint32_t {
  misaligned_fetch = 0,
  fetch_fault = 1,
  illegal_instruction = 2,
  breakpoint = 3,
  misaligned_load = 4,
  load_fault = 5,
  misaligned_store = 6,
  store_fault = 7,
  user_call = 8,
  environment_call = 11,
  software_interrupt = 0x8000'0003,
  timer_interrupt = 0x8000'0007,
  external_interrupt = 0x8000'000B,
};

constexpr bool is_interrupt(Cause cause) { return cause >= Cause::software_interrupt; }
/// Its bit in mip and mie.
constexpr std::uint32_t bit_of(Cause interrupt) {
  return 1U << (static_cast<std::uint32_t>(interrupt) & 31U);
}
/// Such as "illegal instruction".
const char* name_of(Cause cause);

struct Trap {
  Cause cause = Cause::illegal_instruction;
  std::uint32_t pc = 0;
  std::uint32_t value = 0;  ///< for mtval
  std::string reason;       ///< in words, where the cause alone does not tell
};

/// The control and status registers of a hart with no triggers, and the mode that it is in.
class CsrFile {
 public:
  /// What some registers show, but the file does not hold.
  struct Outside {
    std::uint64_t cycles = 0;
    std::uint64_t instructions = 0;
    std::uint64_t time = 0;
    std::uint32_t pending = 0;
  };

  /// Its counters read 0 `now`.
  CsrFile(const CpuConfig& config, const Outside& now);

  static std::vector<CsrName> names();

  /// Nothing if there is no such register.
  [[nodiscard]] std::optional<std::uint32_t> read(std::uint32_t number, const Outside& now) const;
  /// False if there is no such register, or it is read-only. A counter has its new value at `next`.
  bool write(std::uint32_t number, std::uint32_t value, const Outside& now, const Outside& next);

  [[nodiscard]] bool in_user_mode() const { return user_; }
  /// For a debugger. Without user mode it does nothing.
  void set_user_mode(bool user) { user_ = user && has_user_mode_; }
  /// Why the present mode may not execute this instruction; null if it may.
  [[nodiscard]] const char* forbids(const Instruction& instruction) const;
  /// Whether `cbo.inval` must write a dirty line back in the present mode.
  [[nodiscard]] bool invalidation_flushes() const;

  [[nodiscard]] const Pmp& pmp() const { return pmp_; }
  /// Whether PMP takes such an access as one of user mode, which MPRV has a say in.
  [[nodiscard]] bool acts_as_user(Pmp::Right right) const {
    return user_ || (right != Pmp::Right::execute && modify_privilege_ && was_user_);
  }
  [[nodiscard]] Stretch allowed(Pmp::Right right, std::uint32_t address) const {
    return pmp_.allowed(right, address, acts_as_user(right));
  }
  /// Differs whenever the answers of `allowed` may.
  [[nodiscard]] std::uint64_t protection() const {
    return (4 * pmp_writes_) + (user_ ? 2 : 0) + (acts_as_user(Pmp::Right::read) ? 1 : 0);
  }

  /// User mode takes interrupts whatever mstatus.MIE is.
  [[nodiscard]] bool interrupts_on() const { return interrupts_on_ || user_; }
  [[nodiscard]] std::uint32_t enabled() const { return mie_; }
  /// The interrupt to take, of those that are pending.
  [[nodiscard]] std::optional<Cause> interrupt(std::uint32_t pending) const;

  /// Both give the address at which to go on.
  std::uint32_t enter(const Trap& trap);
  std::uint32_t leave();

 private:
  /// Follows a count that is kept elsewhere, unless it is inhibited.
  struct Counter {
    std::uint64_t value = 0;
    std::uint64_t since = 0;
    bool inhibited = false;

    [[nodiscard]] std::uint64_t at(std::uint64_t count) const {
      return inhibited ? value : value + count - since;
    }
  };

  std::uint32_t misa_;
  bool compressed_;
  bool has_user_mode_;
  bool user_ = false;
  bool was_user_ = false;          ///< MPP
  bool modify_privilege_ = false;  ///< MPRV
  bool timeout_wait_ = false;      ///< TW
  bool interrupts_on_ = false;
  bool interrupts_were_on_ = false;
  std::uint32_t mie_ = 0, mtvec_ = 0, mscratch_ = 0, mepc_ = 0, mcause_ = 0, mtval_ = 0;
  std::uint32_t mcounteren_ = 0, menvcfg_ = 0;
  Pmp pmp_;
  std::uint64_t pmp_writes_ = 0;
  Counter cycles_;
  Counter instructions_;
};

}  // namespace pqvp
