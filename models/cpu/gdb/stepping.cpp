#include "models/cpu/gdb/stepping.hpp"

#include <array>

#include "models/cpu/gdb/csr_numbers.hpp"

namespace pqvp::gdb {
namespace {

constexpr std::uint32_t mstatus_mie = 1U << 3U;
constexpr std::uint32_t mcause_interrupt = 1U << 31U;

bool at_start_of_interrupt(DebugTarget& target) {
  const std::uint32_t cause = target.read_csr(mcause).value_or(0);
  const std::uint32_t vector = target.read_csr(mtvec).value_or(0);
  const std::uint32_t offset = (vector & 1U) != 0 ? 4 * (cause & ~mcause_interrupt) : 0;
  return (cause & mcause_interrupt) != 0 &&
         target.read_register(DebugTarget::pc_register) == (vector & ~3U) + offset;
}

}  // namespace

bool Step::goes_on(DebugTarget& target) {
  if (!in_handler_) {
    in_handler_ = at_start_of_interrupt(target) && target.read_csr(mepc) == pc_;
    return in_handler_;
  }
  // The handler may run the same code itself, but with interrupts off, and so may another task.
  in_handler_ = target.read_register(DebugTarget::pc_register) != pc_ ||
                target.read_register(sp_register) != sp_ ||
                (target.read_csr(mstatus).value_or(0) & mstatus_mie) == 0;
  return true;
}

bool skip_ebreak(DebugTarget& target, std::uint32_t address) {
  using Bytes = std::array<std::uint8_t, 4>;
  if (target.read_register(DebugTarget::pc_register) != address) return false;
  Bytes code{};
  target.read(address, code);
  const bool compressed = code[0] == 0x02 && code[1] == 0x90;
  if (!compressed && code != Bytes{0x73, 0x00, 0x10, 0x00}) return false;
  target.write_register(DebugTarget::pc_register, address + (compressed ? 2 : 4));
  return true;
}

}  // namespace pqvp::gdb
