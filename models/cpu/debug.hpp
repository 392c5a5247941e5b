#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pqvp {

/// Memory and registers as the CPU addresses them, reached with no effect on time or on any device.
class GuestMemory {
 public:
  /// Both give the number of bytes that they reached, from the first on.
  virtual std::size_t read(std::uint32_t address, std::span<std::uint8_t> bytes) = 0;
  virtual std::size_t write(std::uint32_t address, std::span<const std::uint8_t> bytes) = 0;

 protected:
  ~GuestMemory() = default;
};

struct CsrName {
  std::uint16_t number = 0;
  std::string name;
};

struct Watchpoint {
  std::uint32_t address = 0;
  std::uint32_t bytes = 0;
  bool on_read = false;
  bool on_write = false;

  bool operator==(const Watchpoint&) const = default;
};

/// What a debugger can do to a halted CPU.
class DebugTarget : public GuestMemory {
 public:
  /// x0 to x31 come first.
  static constexpr unsigned pc_register = 32;
  /// The privilege level, 0 or 3, goes by the number after the last CSR's, as it does in GDB.
  static constexpr std::uint16_t privilege_csr = 4096;

  virtual std::uint32_t read_register(unsigned number) = 0;
  virtual void write_register(unsigned number, std::uint32_t value) = 0;

  [[nodiscard]] virtual std::vector<CsrName> csrs() const = 0;
  /// Nothing, or false, for a CSR that does not exist or is read-only.
  virtual std::optional<std::uint32_t> read_csr(std::uint16_t number) = 0;
  virtual bool write_csr(std::uint16_t number, std::uint32_t value) = 0;

  /// Each replaces the whole set. Both kinds stop the CPU before the instruction, as GDB expects of
  /// RISC-V, and again if it resumes there with the point still set. Neither changes memory.
  virtual void set_breakpoints(std::vector<std::uint32_t> addresses) = 0;
  virtual void set_watchpoints(std::vector<Watchpoint> watchpoints) = 0;

  /// Puts the CPU and the devices as at power-up, with the program loaded anew. Time goes on.
  virtual void reset() = 0;

 protected:
  ~DebugTarget() = default;
};

/// Why the CPU has halted.
struct Halt {
  enum class Reason : std::uint8_t {
    power_up,
    step,
    breakpoint,
    ebreak,  ///< in the program, and not a semihosting call
    watchpoint,
    request,  ///< the debugger asked
    fault,    ///< what would have ended the run, had no debugger been there
  };

  Reason reason = Reason::power_up;
  Watchpoint watchpoint;      ///< the one that was hit
  std::uint32_t address = 0;  ///< the first byte inside it that the instruction would touch
  std::string message;        ///< of a fault, or of a DMA that hit a watchpoint
};

/// The CPU calls it from its own process, so simulated time stands still while it blocks.
class Debugger {
 public:
  enum class Resume : std::uint8_t { run, step, detach, kill };

  /// Returns when the CPU is to go on. After `detach` or `kill` it is not called again.
  virtual Resume halted(DebugTarget& target, const Halt& halt) = 0;
  /// Whether it has asked for a halt. The running CPU calls this many times a second, so it must
  /// not block; with `wait` it blocks until the debugger asks or goes away.
  virtual bool wants_halt(bool wait) = 0;
  /// The run is over, with this exit status.
  virtual void exited(int status) = 0;

 protected:
  ~Debugger() = default;
};

}  // namespace pqvp
