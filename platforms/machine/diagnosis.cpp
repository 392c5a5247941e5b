#include "platforms/machine/diagnosis.hpp"

#include <fmt/format.h>

#include "models/accelerators/shell/register_map.h"

namespace pqvp {
namespace {

constexpr std::size_t accesses_kept = 12;

const char* on_or_off(bool on) { return on ? "on" : "off"; }

}  // namespace

std::string time_text(const sc_core::sc_time& time) {
  return fmt::format("{:.3f} us", time / sc_core::sc_time(1, sc_core::SC_US));
}

void Diagnosis::note(const CpuAccess& access, bool ok) {
  // What is printed shows by itself, and would push out all else.
  if (access.to_memory || (ok && access.address == Uart::base && access.write)) return;
  const auto key = [](const CpuAccess& a) { return std::tie(a.pc, a.address, a.value); };
  if (!noted_.empty() && key(noted_.back().access) == key(access)) {
    ++noted_.back().times;
    return;
  }
  noted_.push_back({sc_core::sc_time_stamp(), access, ok});
  if (noted_.size() > accesses_kept) noted_.pop_front();
}

const PlacedAccelerator* Diagnosis::as_accelerator(const PlacedBlock& block) const {
  for (const auto& placed : processor_.platform.accelerators()) {
    if (placed == &block) return placed;
  }
  return nullptr;
}

bool Diagnosis::passes_plic(unsigned id) const {
  const Plic::SourceState state = processor_.plic.state(id);
  return state.enabled && !state.claimed && state.priority > processor_.plic.threshold();
}

bool Diagnosis::awaits_input() const {
  return (processor_.cpu.csr_file().enabled() & bit_of(Cause::external_interrupt)) != 0 &&
         processor_.uart.awaits_input() && passes_plic(Uart::plic_source);
}

bool Diagnosis::interrupt_may_come() const {
  const std::uint32_t enabled = processor_.cpu.csr_file().enabled();
  if ((processor_.cpu.pending() & enabled) != 0 || processor_.doorbell) return true;
  if ((enabled & bit_of(Cause::timer_interrupt)) != 0 && processor_.clint.timer_armed())
    return true;
  if ((enabled & bit_of(Cause::external_interrupt)) == 0) return false;
  if (awaits_input()) return true;
  return std::ranges::any_of(processor_.platform.blocks(), [&](const PlacedBlock* block) {
    if (!block->irq_number || !passes_plic(*block->irq_number)) return false;
    // Nothing tells what a user's RTL is going to do.
    if (as_accelerator(*block) == nullptr) return true;
    return PQVP_GET(STATUS, BUSY, processor_.peek(*block, PQVP_REG(STATUS))) != 0;
  });
}

std::string Diagnosis::place(std::uint32_t address) const {
  const std::string symbol = image_.describe(address);
  return fmt::format("{:#010x}{}", address, symbol.empty() ? "" : " (" + symbol + ")");
}

std::string Diagnosis::describe(const Trap& trap) const {
  const bool faults = trap.cause == Cause::load_fault || trap.cause == Cause::store_fault;
  const std::string reason = faults && trap.reason.empty() ? disabled_at(trap.value) : trap.reason;
  return fmt::format("{} at pc {}, mcause {:#x}, mtval {:#x}{}", name_of(trap.cause),
                     place(trap.pc), static_cast<std::uint32_t>(trap.cause), trap.value,
                     reason.empty() ? "" : " (" + reason + ")");
}

std::string Diagnosis::disabled_at(std::uint32_t address) const {
  const auto holds_it = [&](const Window& window) { return window.holds(address); };
  const auto found = std::ranges::find_if(processor_.disabled, holds_it);
  if (found == processor_.disabled.end() ||
      std::ranges::any_of(processor_.platform.blocks(), holds_it, &PlacedBlock::window)) {
    return "";
  }
  return fmt::format("the device {0} lies there, but is disabled; set {0}.enabled=true",
                     found->name);
}

std::string Diagnosis::report() const {
  const Cpu& cpu = processor_.cpu;
  const auto& last = cpu.traps().last();
  std::string text = fmt::format("\n  pc {}, ra {}\n  cause of the last trap: {}", place(cpu.pc()),
                                 place(cpu.return_address()), last ? describe(*last) : "none");
  if (const auto first = cpu.traps().unfinished(); first && first->pc != last->pc) {
    text += "\n  that came in the handler of: " + describe(*first);
  }
  if (processor_.uart.looks_in_vain() != 0) text += "\n  the UART's input ran out";
  return text + accesses() + interrupt_path();
}

std::string Diagnosis::accesses() const {
  std::string text =
      noted_.empty() ? "\n  last register accesses: none" : "\n  last register accesses:";
  for (const auto& [time, access, ok, times] : noted_) {
    text += fmt::format("\n    {:>12}  {:5} {} {}{}, pc {}", time_text(time),
                        access.write ? "write" : "read", processor_.register_name(access.address),
                        ok ? fmt::format("= {:#x}", access.value) : "got a bus error",
                        times > 1 ? fmt::format(" ({} times)", times) : "", place(access.pc));
  }
  return text;
}

std::string Diagnosis::source_state(const PlacedBlock& block) const {
  std::string text = block.irq->read() ? "line high" : "line low";
  if (block.lossy != nullptr && block.lossy->has_lost()) text += ", after lose_irq dropped one";
  if (const auto stall = block.block->stall()) text += "; " + *stall;
  if (as_accelerator(block) == nullptr) return text;
  const std::uint32_t status = processor_.peek(block, PQVP_REG(STATUS));
  return fmt::format("STATUS.BUSY {}, DONE {}, ERROR {}; IRQ_ENABLE {}; {}",
                     PQVP_GET(STATUS, BUSY, status), PQVP_GET(STATUS, DONE, status),
                     PQVP_GET(STATUS, ERROR, status),
                     on_or_off(processor_.peek(block, PQVP_REG(IRQ_ENABLE)) != 0), text);
}

std::string Diagnosis::plic_state(unsigned id) const {
  const Plic::SourceState state = processor_.plic.state(id);
  const std::uint32_t threshold = processor_.plic.threshold();
  return fmt::format("\n    PLIC source {}: {}, {}, priority {} {} threshold {}{}", id,
                     state.pending ? "pending" : "not pending",
                     state.enabled ? "enabled" : "not enabled", state.priority,
                     state.priority > threshold ? "above" : "not above", threshold,
                     state.claimed ? ", claimed and not completed" : "");
}

std::string Diagnosis::interrupt_path() const {
  std::string text = "\n  interrupt path:";
  for (const PlacedBlock* block : processor_.platform.blocks()) {
    text += fmt::format("\n    {}: {}", block->name, source_state(*block));
    if (block->irq_number) text += plic_state(*block->irq_number);
  }
  if (const auto uart = processor_.plic.state(Uart::plic_source); uart.enabled || uart.line) {
    text += fmt::format("\n    uart: line {}{}", uart.line ? "high" : "low",
                        plic_state(Uart::plic_source));
  }
  const Clint& clint = processor_.clint;
  text +=
      fmt::format("\n    CLINT: mtime {}, mtimecmp {}", clint.mtime(sc_core::sc_time_stamp()),
                  clint.mtimecmp() == UINT64_MAX ? "not set" : std::to_string(clint.mtimecmp()));
  const Cpu& cpu = processor_.cpu;
  const auto bits = [](std::uint32_t value, char last) {
    const auto has = [&](Cause cause) { return on_or_off((value & bit_of(cause)) != 0); };
    return fmt::format("MEI{0} {1}, MTI{0} {2}, MSI{0} {3}", last, has(Cause::external_interrupt),
                       has(Cause::timer_interrupt), has(Cause::software_interrupt));
  };
  const CsrFile& csrs = cpu.csr_file();
  return text + fmt::format("\n    CPU: mip: {}; mie: {}; {}", bits(cpu.pending(), 'P'),
                            bits(csrs.enabled(), 'E'),
                            csrs.in_user_mode()
                                ? "user mode, which takes them whatever mstatus.MIE is"
                                : fmt::format("mstatus.MIE {}", on_or_off(csrs.interrupts_on())));
}

}  // namespace pqvp
