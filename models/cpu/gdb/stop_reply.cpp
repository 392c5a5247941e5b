#include "models/cpu/gdb/stop_reply.hpp"

#include <fmt/format.h>

#include <array>

#include "models/cpu/gdb/csr_numbers.hpp"

namespace pqvp::gdb {
namespace {

/// GDB's numbers, which are not the host's.
enum Signal : std::uint8_t {
  sigint = 2,
  sigill = 4,
  sigtrap = 5,
  sigabrt = 6,
  sigbus = 10,
  sigsegv = 11,
  sigsys = 12,
};

/// What Unix would send for the exception, if the CPU stands at one; else SIGABRT.
Signal fault_signal(DebugTarget& target) {
  constexpr std::array by_cause{sigbus, sigsegv, sigill, sigtrap, sigbus,  sigsegv,
                                sigbus, sigsegv, sigsys, sigsys,  sigabrt, sigsys};
  const std::uint32_t pc = target.read_register(DebugTarget::pc_register);
  const bool at_trap =
      pc == target.read_csr(mepc) || pc == (target.read_csr(mtvec).value_or(0) & ~3U);
  const std::size_t cause = target.read_csr(mcause).value_or(by_cause.size());
  return at_trap && cause < by_cause.size() ? by_cause[cause] : sigabrt;
}

std::string stopped(Signal signal, std::string_view detail = "") {
  return fmt::format("T{:02x}{}", static_cast<unsigned>(signal), detail);
}

}  // namespace

std::string stop_reply(DebugTarget& target, const Halt& halt, const Points& points) {
  switch (halt.reason) {
    case Halt::Reason::breakpoint: {
      const bool software = points.has({target.read_register(DebugTarget::pc_register), false});
      return stopped(sigtrap, software ? "swbreak:;" : "hwbreak:;");
    }
    case Halt::Reason::watchpoint: {
      const Watchpoint& point = halt.watchpoint;
      const char* kind = !point.on_read ? "watch" : point.on_write ? "awatch" : "rwatch";
      return stopped(sigtrap, fmt::format("{}:{:x};", kind, halt.address));
    }
    case Halt::Reason::request:
      return stopped(sigint);
    case Halt::Reason::fault:
      return stopped(fault_signal(target));
    default:
      return stopped(sigtrap);
  }
}

}  // namespace pqvp::gdb
