#pragma once

#include "models/accelerators/shell/bus_block.hpp"
#include "platforms/firmware/drivers/pqvp_accelerator.h"

namespace pqvp {

/// Does for a driver what DMI does for data: it reaches an LT accelerator's registers and interrupt
/// without the bus and without events, in the cycles that they would take.
///
/// Nothing else may watch or use those registers, or that interrupt, whose wire stays low.
class HostShortcut {
 public:
  /// Make it, and use it, in a thread whose own time is `now`.
  HostShortcut(BusBlock& block, const Clock& bus, const sc_core::sc_time& now);

  [[nodiscard]] pqvp_io io();
  [[nodiscard]] sc_core::sc_time now() const { return bus_.edge(cycle_); }
  /// The last interrupt that it has taken. Over the bus, the kernel would have come this far.
  [[nodiscard]] sc_core::sc_time reached() const { return bus_.edge(reached_); }

 private:
  std::uint32_t access(std::uint32_t offset, bool write, std::uint32_t data);
  void wait_for_interrupt();

  BusBlock& block_;
  Clock bus_;
  Cycles cycle_;
  Cycles reached_;
  sc_core::sc_time quantum_ = tlm::tlm_global_quantum::instance().get();
  sc_core::sc_event never_;
};

}  // namespace pqvp
