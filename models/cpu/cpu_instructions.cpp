// The instructions that reach beyond the registers and fast memory, and traps.

#include <algorithm>
#include <bit>

#include "models/cpu/cpu.hpp"

namespace pqvp {
namespace {

using enum Opcode;
using WordBytes = std::array<std::uint8_t, 4>;

constexpr std::uint8_t a0 = 10;
constexpr std::uint8_t a1 = 11;

std::uint32_t bytes_moved(Opcode opcode) {
  if (opcode == lw || opcode == sw) return 4;
  return opcode == lh || opcode == lhu || opcode == sh ? 2 : 1;
}

std::uint32_t extended(Opcode opcode, std::uint32_t value) {
  const std::uint32_t sign = opcode == lb ? 0x80 : opcode == lh ? 0x8000 : 0;
  return (value ^ sign) - sign;
}

/// Those of its bytes that lie in the word in which it begins.
std::uint32_t first_part(const CpuAccess& access) {
  return std::min(access.bytes, 4 - (access.address % 4));
}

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
  if (site.obstacle == Site::Obstacle::fetch_fault) {
    return trap(Cause::fetch_fault, memory_.fetch(site.pc) ? site.pc + 2 : site.pc);
  }
  const Instruction& in = site.instruction;
  if (in.loads() || in.stores()) return load_or_store(site);
  if (in.among(csrrw, csrrci)) return access_csr(site);
  switch (in.opcode) {
    case fence_i:
      interpreter_.flush();
      spend(config_.taken_branch);
      return retire(site);
    case ecall:
      return trap(Cause::environment_call);
    case Opcode::ebreak:
      return ebreak(site);
    case mret:
      spend(config_.taken_branch);
      retire(site);
      hart_.pc = csrs_.leave();
      if (hart_.observer != nullptr) hart_.observer->resumed(Cycles{hart_.cycle}, hart_.pc);
      return traps_.left(hart_.retired);
    case jal:  // to itself
      spend(config_.taken_branch);
      retire(site, site.pc + in.bytes());
      hart_.pc = site.pc;
      if (!stepping_) idle(false);
      return;
    case wfi:
      idle(true);
      if (!halt_) retire(site);
      return;
    default:
      return trap(Cause::illegal_instruction, in.bits);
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

void Cpu::trap(Cause cause, std::uint32_t value) {
  const Trap taken{cause, hart_.pc, value};
  ++(is_interrupt(cause) ? counts_.interrupts : counts_.exceptions);
  traps_.entered(taken, hart_);
  hart_.pc = csrs_.enter(taken);
  if (hart_.observer != nullptr) hart_.observer->trapped(Cycles{hart_.cycle}, taken, hart_.pc);
  spend(1 + config_.taken_branch);
  if (!traps_.loops()) return;
  synchronise();
  environment_->trap_loop();
}

bool Cpu::take_interrupt() {
  if (!csrs_.interrupts_on()) return false;
  const auto cause = csrs_.interrupt(pending());
  if (cause) trap(*cause);
  return cause.has_value();
}

void Cpu::load_or_store(const Site& site) {
  const Instruction& in = site.instruction;
  const std::uint32_t bytes = bytes_moved(in.opcode);
  CpuAccess access{site.pc, hart_.x[in.rs1] + in.immediate, bytes, in.stores(),
                   hart_.x[in.rs2] & (UINT32_MAX >> (32 - (8 * bytes)))};
  if (hits_watchpoint(access)) return;

  const Cause fault = access.write ? Cause::store_fault : Cause::load_fault;
  const bool aligned = access.address % bytes == 0;
  if (!aligned && config_.misaligned == CpuConfig::Misaligned::trap) {
    return trap(access.write ? Cause::misaligned_store : Cause::misaligned_load, access.address);
  }
  const std::uint32_t first = first_part(access);
  access.to_memory = memory_.holds(access.address, first);
  if (!aligned && !access.to_memory) return trap(fault, access.address);
  if (first != bytes && !memory_.holds(access.address + first, bytes - first)) {
    return trap(fault, access.address + first);
  }

  const auto hit = [&](const Watchpoint& range) { return access.hits(range); };
  const bool observed = !access.to_memory || std::ranges::any_of(observed_, hit);
  if (observed) {
    synchronise();
    environment_->before(access);
  }
  const bool ok = transfer(access);
  if (observed) environment_->after(access, ok);
  if (!ok) return trap(fault, access.address);
  if (access.write && memory_.has_fetched(access.address, bytes)) interpreter_.flush();
  Site done = site;
  if (!access.to_memory && config_.port != CpuConfig::Port::shared) {
    done.cycles -= config_.memory_wait;
  }
  retire(done, extended(in.opcode, access.value));
}

bool Cpu::transfer(CpuAccess& access) {
  const bool by_bus = !access.to_memory || config_.port == CpuConfig::Port::shared;
  const auto command = access.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  auto data = std::bit_cast<WordBytes>(access.value);
  const auto move = [&](std::uint32_t offset, std::uint32_t bytes) {
    const std::uint32_t address = access.address + offset;
    const std::span part = std::span(data).subspan(offset, bytes);
    return by_bus ? over_bus(command, address, part) : memory_.access(command, address, part);
  };
  const std::uint32_t first = first_part(access);
  bool ok = move(0, first);
  if (ok && first != access.bytes) {
    spend(by_bus ? 1 : 1 + config_.memory_wait);
    ok = move(first, access.bytes - first);
  }
  access.value = std::bit_cast<std::uint32_t>(data);
  return ok;
}

/// It leaves the CPU in the cycle of the response, which is the instruction's own.
bool Cpu::over_bus(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data) {
  synchronise();
  const auto [ok, answered] = bus_.access(command, address, data, Cycles{hart_.cycle});
  counts_.bus_wait_cycles += answered.count() - hart_.cycle;
  spend(answered.count() - hart_.cycle);
  return ok;
}

std::optional<std::uint32_t> Cpu::access_register(std::uint32_t address,
                                                  std::optional<std::uint32_t> value) {
  auto data = std::bit_cast<WordBytes>(value.value_or(0));
  const bool ok = over_bus(value ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, address, data);
  spend(1);
  return ok ? std::optional(std::bit_cast<std::uint32_t>(data)) : std::nullopt;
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

void Cpu::ebreak(const Site& site) {
  // slli x0, x0, 31; ebreak; srai x0, x0, 7
  constexpr std::array<std::uint32_t, 3> semihosting{0x01F0'1013, 0x0010'0073, 0x4070'5013};
  std::array<std::uint8_t, sizeof semihosting> around{};
  read(site.pc - 4, around);
  if (std::bit_cast<std::array<std::uint32_t, 3>>(around) == semihosting) {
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
