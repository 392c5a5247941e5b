// The CPU as a debugger and the environment see it.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/cpu/cpu.hpp"

namespace pqvp {
namespace {

/// A poll costs about as much as a thousand instructions.
constexpr std::int64_t cycles_between_polls = 4096;

}  // namespace

void Cpu::serve_debugger() {
  if (stopping_) return;
  if (!halt_ || (dma_halt_ && halt_->reason == Halt::Reason::step)) poll_debugger();
  if (!halt_) return;
  const Halt halt = *std::exchange(halt_, std::nullopt);
  const Debugger::Resume resume = debugger_->halted(*this, halt);
  awaits_debugger_ = false;
  stepping_ = resume == Debugger::Resume::step;
  stopping_ |= resume == Debugger::Resume::kill;
  if (resume == Debugger::Resume::run || stepping_) return;
  debugger_ = nullptr;
  set_breakpoints({});
  set_watchpoints({});
}

void Cpu::poll_debugger() {
  if (dma_halt_ && dma_halt_->first <= sc_core::sc_time_stamp()) {
    Halt halt = std::exchange(dma_halt_, std::nullopt)->second;
    if (std::ranges::count(watchpoints_, halt.watchpoint) != 0) halt_ = std::move(halt);
    return;
  }
  if (hart_.cycle < next_poll_) return;
  next_poll_ = hart_.cycle + cycles_between_polls;
  if (debugger_->wants_halt(awaits_debugger_) || awaits_debugger_) {
    halt_ = Halt{.reason = Halt::Reason::request};
  }
}

void Cpu::halt_for(std::string fault) {
  halt_ = Halt{.reason = Halt::Reason::fault, .message = std::move(fault)};
}

bool Cpu::hits_watchpoint(const CpuAccess& access) {
  const auto found = std::ranges::find_if(watchpoints_, [&](auto& w) { return access.hits(w); });
  if (found == watchpoints_.end()) return false;
  halt_ = Halt{Halt::Reason::watchpoint, *found, std::max(access.address, found->address)};
  return true;
}

void Cpu::watch_dma(const std::string& master, const Transfer& transfer,
                    const sc_core::sc_time& at) {
  const CpuAccess access{0, static_cast<std::uint32_t>(transfer.address), transfer.bytes,
                         transfer.write};
  const auto found = std::ranges::find_if(watchpoints_, [&](auto& w) { return access.hits(w); });
  if (dma_halt_ || found == watchpoints_.end()) return;
  dma_halt_ = {
      at, Halt{Halt::Reason::watchpoint, *found, std::max(access.address, found->address),
               fmt::format("The DMA of {} {} {} bytes at {:#x}.", master,
                           transfer.write ? "writes" : "reads", transfer.bytes, transfer.address)}};
}

void Cpu::set_breakpoints(std::vector<std::uint32_t> addresses) {
  breakpoints_ = std::move(addresses);
  update_breakpoints();
}

void Cpu::guard(std::vector<std::uint32_t> addresses) {
  guarded_ = std::move(addresses);
  update_breakpoints();
}

void Cpu::update_breakpoints() {
  std::vector<std::uint32_t> both = guarded_;
  both.insert(both.end(), breakpoints_.begin(), breakpoints_.end());
  interpreter_.set_breakpoints(std::move(both));
}

void Cpu::set_watchpoints(std::vector<Watchpoint> watchpoints) {
  watchpoints_ = std::move(watchpoints);
  update_watches();
}

void Cpu::observe(std::vector<Watchpoint> ranges) {
  observed_ = std::move(ranges);
  update_watches();
}

void Cpu::update_watches() {
  std::vector<Watchpoint> both = observed_;
  both.insert(both.end(), watchpoints_.begin(), watchpoints_.end());
  memory_.watch(std::move(both));
}

std::size_t Cpu::read(std::uint32_t address, std::span<std::uint8_t> bytes) {
  return memory_.debug(tlm::TLM_READ_COMMAND, address, bytes);
}

std::size_t Cpu::write(std::uint32_t address, std::span<const std::uint8_t> bytes) {
  if (memory_.has_fetched(address, bytes.size())) interpreter_.flush();
  // A payload has no pointer to constant data, but no target may change that of a write.
  return memory_.debug(tlm::TLM_WRITE_COMMAND, address,
                       {const_cast<std::uint8_t*>(bytes.data()), bytes.size()});
}

void Cpu::deliver(std::uint32_t address, std::span<const std::uint8_t> bytes) {
  write(address, bytes);
  if (dcache_) dcache_->drop(address, bytes.size());
}

std::uint32_t Cpu::read_register(unsigned number) {
  return number < pc_register ? hart_.x[number] : hart_.pc;
}

void Cpu::write_register(unsigned number, std::uint32_t value) {
  // GDB takes an ebreak under its breakpoint for the breakpoint itself, and moves pc past it.
  if (number == pc_register && value == hart_.pc + 4 && is_semihosting_call(hart_.pc)) {
    if (icache_) interpreter_.charge(hart_.pc, {.icache = {1}});
    return ebreak({decode(0x0010'0073), hart_.pc, 1});
  }
  if (number == pc_register) hart_.pc = value & ~1U;
  if (number != 0 && number < pc_register) hart_.x[number] = value;
  if (number == Hart::sp) hart_.stack.replaced(value);
}

std::optional<std::uint32_t> Cpu::read_csr(std::uint16_t number) {
  if (number == privilege_csr) return csrs_.in_user_mode() ? 0 : 3;
  return csrs_.read(number, outside());
}

bool Cpu::write_csr(std::uint16_t number, std::uint32_t value) {
  if (number != privilege_csr) return csrs_.write(number, value, outside(), outside());
  csrs_.set_user_mode(value == 0);
  return read_csr(number) == value;
}

}  // namespace pqvp
