// The instructions that reach beyond the registers and memory, and traps.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/cpu/cpu.hpp"

namespace pqvp {
namespace {

using enum Opcode;

constexpr std::uint8_t a0 = 10;
constexpr std::uint8_t a1 = 11;

}  // namespace

void Cpu::execute(const Site& site) {
  if (site.obstacle == Site::Obstacle::breakpoint) {
    if (std::ranges::binary_search(guarded_, site.pc)) {
      synchronise();
      return environment_->reached_guard();
    }
    halt_ = Halt{.reason = Halt::Reason::breakpoint};
    return;
  }
  if (site.obstacle == Site::Obstacle::fetch_fault) return trap_on_fetch(site.pc);
  if (const auto sp = hart_.stack.take_refused()) {
    synchronise();
    return environment_->stack_overflows(hart_.stack.above_own_word(), *sp);
  }
  const Instruction& in = site.instruction;
  if (in.loads() || in.stores()) return load_or_store(site);
  if (in.is_atomic()) return atomic(site);
  interpreter_.charge(site.pc, {.icache = {site.lines}});
  if (const char* reason = csrs_.forbids(in))
    return trap(Cause::illegal_instruction, in.bits, reason);
  if (in.among(jal, bgeu) && !in.spins()) {
    const std::uint32_t base = in.opcode == jalr ? hart_.x[in.rs1] : site.pc;
    return trap(Cause::misaligned_fetch, (base + in.immediate) & ~1U,
                "without c in cpu.isa, a target must be a multiple of 4");
  }
  if (in.among(cbo_inval, cbo_flush)) return manage_dcache(site);
  if (in.among(csrrw, csrrci)) return access_csr(site);
  const Cause call = csrs_.in_user_mode() ? Cause::user_call : Cause::environment_call;
  switch (in.opcode) {
    case fence_i:
      interpreter_.flush();
      if (icache_) icache_->clear();
      spend(config_.jump);
      return retire(site);
    case ecall:
      return trap(call);
    case Opcode::ebreak:
      return ebreak(site);
    case mret:
      spend(config_.taken_branch);
      retire(site);
      hart_.pc = csrs_.leave();
      reservation_.reset();
      if (hart_.observer != nullptr) hart_.observer->resumed(Cycles{hart_.cycle}, hart_.pc);
      return traps_.left(hart_.retired);
    case jal:  // to itself
      spend(config_.jump);
      retire(site, site.pc + in.bytes());
      hart_.pc = site.pc;
      if (!stepping_) idle(false);
      return;
    case wfi:
      idle(true);
      if (!halt_) retire(site);
      return;
    default:
      return trap_as_illegal(in);
  }
}

void Cpu::retire(const Site& site, std::uint32_t result) {
  const Instruction& in = site.instruction;
  if (in.rd != 0) hart_.x[in.rd] = result;
  if (in.rd == Hart::sp) hart_.stack.replaced(result);
  interpreter_.charge(site.pc, {site.cycles, 1});
  hart_.cycle += site.cycles;
  ++hart_.retired;
  hart_.pc = site.pc + in.bytes();
}

void Cpu::trap(Cause cause, std::uint32_t value, std::string reason) {
  const Trap taken{cause, hart_.pc, value, std::move(reason)};
  reservation_.reset();
  ++(is_interrupt(cause) ? counts_.interrupts : counts_.exceptions);
  traps_.entered(taken, hart_);
  hart_.pc = csrs_.enter(taken);
  if (hart_.observer != nullptr) hart_.observer->trapped(Cycles{hart_.cycle}, taken, hart_.pc);
  spend(1 + config_.taken_branch);
  if (!traps_.loops()) return;
  synchronise();
  environment_->trap_loop();
}

void Cpu::trap_on_fetch(std::uint32_t pc) {
  const bool first_half_is_fine = may_execute(pc, 2) && memory_.fetch(pc);
  const std::uint32_t address = pc + (first_half_is_fine ? 2 : 0);
  if (pmp_traps(Pmp::Right::execute, address, Cause::fetch_fault)) return;
  trap(Cause::fetch_fault, address);
}

void Cpu::trap_as_illegal(const Instruction& instruction) {
  const Instruction meant = decode(instruction.bits);
  std::string reason;
  if (meant.opcode != illegal) {
    const Isa isa = config_.isa();
    reason = fmt::format("cpu.isa is {}, and this needs {}", isa.text(), isa.with(meant).text());
  }
  trap(Cause::illegal_instruction, instruction.bits, std::move(reason));
}

bool Cpu::pmp_traps(Pmp::Right right, std::uint32_t address, Cause fault) {
  if (csrs_.allowed(right, address).holds(address, 1)) return false;
  const bool user = csrs_.acts_as_user(right);
  trap(fault, address,
       csrs_.pmp().refusal(right, address, user) +
           (user && !csrs_.in_user_mode() ? ", and mstatus.MPRV is set" : ""));
  return true;
}

bool Cpu::may_execute(std::uint32_t address, std::uint32_t bytes) const {
  return csrs_.allowed(Pmp::Right::execute, address).holds(address, bytes);
}

void Cpu::follow_protection() {
  if (protection_ == csrs_.protection()) return;
  protection_ = csrs_.protection();
  hart_.loads.words = hart_.stores.words = 0;
  interpreter_.recheck();
}

bool Cpu::take_interrupt() {
  if (!csrs_.interrupts_on()) return false;
  const auto cause = csrs_.interrupt(pending());
  if (cause) trap(*cause);
  return cause.has_value();
}

void Cpu::access_csr(const Site& site) {
  const Instruction& in = site.instruction;
  const std::uint32_t source = in.bits >> 15U & 31U;
  const std::uint32_t operand = in.opcode >= csrrwi ? source : hart_.x[source];
  const CsrFile::Outside now = outside();
  const auto old = csrs_.read(in.immediate, now);
  if (!old) return trap(Cause::illegal_instruction, in.bits);

  const bool swaps = in.opcode == csrrw || in.opcode == csrrwi;
  const bool sets = in.opcode == csrrs || in.opcode == csrrsi;
  const std::uint32_t value = swaps ? operand : sets ? *old | operand : *old & ~operand;
  const CsrFile::Outside next{now.cycles + site.cycles, now.instructions + 1};
  if ((swaps || source != 0) && !csrs_.write(in.immediate, value, now, next)) {
    return trap(Cause::illegal_instruction, in.bits);
  }
  retire(site, *old);
}

bool Cpu::is_semihosting_call(std::uint32_t pc) {
  // slli x0, x0, 31; ebreak; srai x0, x0, 7
  constexpr std::array<std::uint32_t, 3> semihosting{0x01F0'1013, 0x0010'0073, 0x4070'5013};
  std::array<std::uint8_t, sizeof semihosting> around{};
  read(pc - 4, around);
  return std::bit_cast<std::array<std::uint32_t, 3>>(around) == semihosting;
}

void Cpu::ebreak(const Site& site) {
  if (is_semihosting_call(site.pc)) {
    synchronise();
    hart_.x[a0] = environment_->semihost(hart_.x[a0], hart_.x[a1]);
    retire(site);
  } else if (debugged()) {
    halt_ = Halt{.reason = Halt::Reason::ebreak};
  } else {
    trap(Cause::breakpoint, site.pc);
  }
}

}  // namespace pqvp
