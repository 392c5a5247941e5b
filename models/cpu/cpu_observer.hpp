#pragma once

#include <cstdint>

#include "models/cpu/csr_file.hpp"
#include "models/kernel/cycles.hpp"

namespace pqvp {

/// Hears where a CPU goes, except by a branch. Each cycle is the first that is spent at the new
/// place, and may lie ahead of the kernel's time.
class CpuObserver {
 public:
  /// A jal or jalr, by the ISA's convention that ra and t0 are the link registers.
  enum class Jump : std::uint8_t { plain, calls, returns };

  virtual void powered_up(Cycles cycle, std::uint32_t entry) = 0;
  /// `next` is the address that follows the jump.
  virtual void jumped(Cycles cycle, Jump kind, std::uint32_t target, std::uint32_t next) = 0;
  virtual void trapped(Cycles cycle, const Trap& trap, std::uint32_t handler) = 0;
  /// An mret.
  virtual void resumed(Cycles cycle, std::uint32_t target) = 0;
  virtual void fell_asleep(Cycles cycle) = 0;
  virtual void woke(Cycles cycle) = 0;

 protected:
  ~CpuObserver() = default;
};

}  // namespace pqvp
