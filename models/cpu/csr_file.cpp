#include "models/cpu/csr_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pqvp {
namespace {

// clang-format off
#define PQVP_NAMED_CSRS(X) \
  X(mstatus, 0x300) X(misa, 0x301) X(mie, 0x304) X(mtvec, 0x305) \
  X(mstatush, 0x310) X(mcountinhibit, 0x320) X(mscratch, 0x340) X(mepc, 0x341) \
  X(mcause, 0x342) X(mtval, 0x343) X(mip, 0x344) X(mcycle, 0xB00) \
  X(minstret, 0xB02) X(mcycleh, 0xB80) X(minstreth, 0xB82) X(cycle, 0xC00) \
  X(time, 0xC01) X(instret, 0xC02) X(cycleh, 0xC80) X(timeh, 0xC81) \
  X(instreth, 0xC82) X(mvendorid, 0xF11) X(marchid, 0xF12) X(mimpid, 0xF13) \
  X(mhartid, 0xF14) X(mconfigptr, 0xF15) X(mcounteren, 0x306) X(menvcfg, 0x30A) \
  X(menvcfgh, 0x31A)
// clang-format on

enum Csr : std::uint16_t {
#define PQVP_ENUMERATOR(name, number) name = (number),
  PQVP_NAMED_CSRS(PQVP_ENUMERATOR)
};

constexpr std::uint16_t pmpcfg0 = 0x3A0;
constexpr std::uint16_t pmpaddr0 = 0x3B0;

constexpr bool is_pmpcfg(std::uint32_t number) { return number - pmpcfg0 < Pmp::entries / 4; }
constexpr bool is_pmpaddr(std::uint32_t number) { return number - pmpaddr0 < Pmp::entries; }

/// Registers that exist, and hold nothing but zeros.
struct ZeroRange {
  std::uint32_t first, last;
};
constexpr std::array<ZeroRange, 7> zero_ranges{{
    {mstatush, mstatush},
    {0x323, 0x33F},  // mhpmevent
    {0x3A0, 0x3EF},  // pmpcfg and pmpaddr, beyond the entries that there are
    {0x7A0, 0x7A3},  // tselect and tdata
    {0xB03, 0xB1F},  // mhpmcounter
    {0xB83, 0xB9F},
    {mvendorid, mconfigptr},
}};

constexpr std::uint32_t status_mie = 1U << 3U;
constexpr std::uint32_t status_mpie = 1U << 7U;
constexpr std::uint32_t status_mpp_machine = 3U << 11U;
constexpr std::uint32_t status_mprv = 1U << 17U;
constexpr std::uint32_t status_tw = 1U << 21U;
constexpr std::uint32_t envcfg_invalidate = 3U << 4U;  ///< CBIE
constexpr std::uint32_t envcfg_invalidate_by_flush = 1U << 4U;
constexpr std::uint32_t envcfg_clean_and_flush = 1U << 6U;  ///< CBCFE
constexpr std::uint32_t misa_user = 1U << 20U;
constexpr std::uint32_t inhibit_cycles = 1;
constexpr std::uint32_t inhibit_instructions = 4;
constexpr std::uint32_t upper_half = 0x80;  ///< of a counter, in its number

/// Highest priority first.
constexpr std::array interrupts{Cause::external_interrupt, Cause::software_interrupt,
                                Cause::timer_interrupt};

std::uint32_t bits_if(bool set, std::uint32_t bits) { return set ? bits : 0; }

std::uint32_t half(std::uint32_t number, std::uint64_t count) {
  return static_cast<std::uint32_t>((number & upper_half) != 0 ? count >> 32U : count);
}

std::uint64_t with_half(std::uint32_t number, std::uint64_t count, std::uint64_t value) {
  return (number & upper_half) != 0 ? value << 32U | (count & UINT32_MAX)
                                    : (count >> 32U << 32U) | value;
}

}  // namespace

const char* name_of(Cause cause) {
  switch (cause) {
    case Cause::misaligned_fetch:
      return "misaligned jump";
    case Cause::fetch_fault:
      return "instruction access fault";
    case Cause::illegal_instruction:
      return "illegal instruction";
    case Cause::breakpoint:
      return "breakpoint";
    case Cause::misaligned_load:
      return "misaligned load";
    case Cause::load_fault:
      return "load access fault";
    case Cause::misaligned_store:
      return "misaligned store";
    case Cause::store_fault:
      return "store access fault";
    case Cause::user_call:
      return "environment call from user mode";
    case Cause::environment_call:
      return "environment call";
    case Cause::software_interrupt:
      return "software interrupt";
    case Cause::timer_interrupt:
      return "timer interrupt";
    case Cause::external_interrupt:
      return "external interrupt";
  }
  return "unknown cause";
}

CsrFile::CsrFile(const CpuConfig& config, const Outside& now)
    : misa_(config.isa().misa() | (config.user_mode ? misa_user : 0)),
      compressed_(config.isa().compressed()),
      has_user_mode_(config.user_mode),
      cycles_{.since = now.cycles},
      instructions_{.since = now.instructions} {}

std::vector<CsrName> CsrFile::names() {
#define PQVP_ENTRY(name, number) {(number), #name},
  std::vector<CsrName> names{PQVP_NAMED_CSRS(PQVP_ENTRY)};
  for (std::uint16_t number = pmpcfg0; is_pmpcfg(number); ++number) {
    names.push_back({number, "pmpcfg" + std::to_string(number - pmpcfg0)});
  }
  for (std::uint16_t number = pmpaddr0; is_pmpaddr(number); ++number) {
    names.push_back({number, "pmpaddr" + std::to_string(number - pmpaddr0)});
  }
  return names;
}

std::optional<std::uint32_t> CsrFile::read(std::uint32_t number, const Outside& now) const {
  switch (number) {
    case mstatus:
      return bits_if(interrupts_on_, status_mie) | bits_if(interrupts_were_on_, status_mpie) |
             bits_if(!was_user_, status_mpp_machine) | bits_if(modify_privilege_, status_mprv) |
             bits_if(timeout_wait_, status_tw);
    case misa:
      return misa_;
    case mcounteren:
      return has_user_mode_ ? std::optional(mcounteren_) : std::nullopt;
    case menvcfg:
    case menvcfgh:
      return has_user_mode_ ? std::optional(number == menvcfg ? menvcfg_ : 0) : std::nullopt;
    case mie:
      return mie_;
    case mtvec:
      return mtvec_;
    case mcountinhibit:
      return (cycles_.inhibited ? inhibit_cycles : 0) |
             (instructions_.inhibited ? inhibit_instructions : 0);
    case mscratch:
      return mscratch_;
    case mepc:
      return mepc_;
    case mcause:
      return mcause_;
    case mtval:
      return mtval_;
    case mip:
      return now.pending;
    case mcycle:
    case mcycleh:
    case cycle:
    case cycleh:
      return half(number, cycles_.at(now.cycles));
    case minstret:
    case minstreth:
    case instret:
    case instreth:
      return half(number, instructions_.at(now.instructions));
    case time:
    case timeh:
      return half(number, now.time);
    default:
      if (is_pmpcfg(number)) return pmp_.config(number - pmpcfg0);
      if (is_pmpaddr(number)) return pmp_.address(number - pmpaddr0);
      const auto holds = [&](ZeroRange r) { return r.first <= number && number <= r.last; };
      return std::ranges::any_of(zero_ranges, holds) ? std::optional(0U) : std::nullopt;
  }
}

bool CsrFile::write(std::uint32_t number, std::uint32_t value, const Outside& now,
                    const Outside& next) {
  const bool read_only = number >> 10U == 3;
  if (read_only || !read(number, now)) return false;
  switch (number) {
    case mstatus:
      interrupts_on_ = (value & status_mie) != 0;
      interrupts_were_on_ = (value & status_mpie) != 0;
      if (!has_user_mode_) break;
      was_user_ = (value & status_mpp_machine) != status_mpp_machine;
      modify_privilege_ = (value & status_mprv) != 0;
      timeout_wait_ = (value & status_tw) != 0;
      break;
    case mcounteren:
      mcounteren_ = value & 7U;  // cycle, time and instret
      break;
    case menvcfg:
      menvcfg_ = value & (envcfg_invalidate | envcfg_clean_and_flush);
      if ((value & envcfg_invalidate_by_flush) == 0)
        menvcfg_ &= ~envcfg_invalidate;  // 2 is reserved
      break;
    case mie:
      mie_ = 0;
      for (const Cause cause : interrupts) mie_ |= value & bit_of(cause);
      break;
    case mtvec:
      if ((value & 2U) == 0) mtvec_ = value;  // modes 2 and 3 are reserved
      break;
    case mcountinhibit:
      cycles_ = {cycles_.at(next.cycles), next.cycles, (value & inhibit_cycles) != 0};
      instructions_ = {instructions_.at(next.instructions), next.instructions,
                       (value & inhibit_instructions) != 0};
      break;
    case mscratch:
      mscratch_ = value;
      break;
    case mepc:
      mepc_ = value & (compressed_ ? ~1U : ~3U);
      break;
    case mcause:
      mcause_ = value;
      break;
    case mtval:
      mtval_ = value;
      break;
    case mcycle:
    case mcycleh:
      cycles_.value = with_half(number, cycles_.at(now.cycles), value);
      cycles_.since = next.cycles;
      break;
    case minstret:
    case minstreth:
      instructions_.value = with_half(number, instructions_.at(now.instructions), value);
      instructions_.since = next.instructions;
      break;
    default:  // but for PMP, the others have no bit that software can change
      if (is_pmpcfg(number)) pmp_.set_config(number - pmpcfg0, value);
      if (is_pmpaddr(number)) pmp_.set_address(number - pmpaddr0, value);
      if (is_pmpcfg(number) || is_pmpaddr(number)) ++pmp_writes_;
      break;
  }
  return true;
}

const char* CsrFile::forbids(const Instruction& in) const {
  using enum Opcode;
  if (!user_) return nullptr;
  if (in.opcode == mret) return "user mode may not execute mret";
  if (in.opcode == wfi && timeout_wait_) return "mstatus.TW forbids wfi in user mode";
  if (in.among(cbo_inval, cbo_flush) &&
      (menvcfg_ & (in.opcode == cbo_inval ? envcfg_invalidate : envcfg_clean_and_flush)) == 0) {
    return "menvcfg does not let user mode manage the cache";
  }
  if (!in.among(csrrw, csrrci)) return nullptr;
  const std::uint32_t counter = (in.immediate & ~upper_half) - cycle;
  if (counter > instret - cycle) return "user mode has no CSRs but cycle, time and instret";
  return (mcounteren_ >> counter & 1U) != 0 ? nullptr
                                            : "mcounteren hides this counter from user mode";
}

bool CsrFile::invalidation_flushes() const {
  return user_ && (menvcfg_ & envcfg_invalidate) == envcfg_invalidate_by_flush;
}

std::optional<Cause> CsrFile::interrupt(std::uint32_t pending) const {
  for (const Cause cause : interrupts) {
    if (interrupts_on() && (pending & mie_ & bit_of(cause)) != 0) return cause;
  }
  return std::nullopt;
}

std::uint32_t CsrFile::enter(const Trap& trap) {
  mepc_ = trap.pc;
  mcause_ = static_cast<std::uint32_t>(trap.cause);
  mtval_ = trap.value;
  interrupts_were_on_ = interrupts_on_;
  interrupts_on_ = false;
  was_user_ = std::exchange(user_, false);
  const bool vectored = (mtvec_ & 1U) != 0 && is_interrupt(trap.cause);
  return (mtvec_ & ~3U) + (vectored ? 4 * (mcause_ & 31U) : 0);
}

std::uint32_t CsrFile::leave() {
  interrupts_on_ = interrupts_were_on_;
  interrupts_were_on_ = true;
  user_ = std::exchange(was_user_, has_user_mode_);
  if (user_) modify_privilege_ = false;
  return mepc_;
}

}  // namespace pqvp
