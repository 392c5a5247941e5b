#include "platforms/host_shortcut.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/bus/bus.hpp"
#include "models/kernel/failure.hpp"

namespace pqvp {
namespace {

HostShortcut& self(void* context) { return *static_cast<HostShortcut*>(context); }

}  // namespace

HostShortcut::HostShortcut(BusBlock& block, const Clock& bus, const sc_core::sc_time& now)
    : block_(block), bus_(bus), cycle_(bus.cycle_from(now)) {
  block.irq_line().leave_wire();
}

pqvp_io HostShortcut::io() {
  return {
      .context = this,
      .read = [](void* host, std::uint32_t offset) { return self(host).access(offset, false, 0); },
      .write = [](void* host, std::uint32_t offset,
                  std::uint32_t value) { self(host).access(offset, true, value); },
      .wait_for_interrupt = [](void* host) { self(host).wait_for_interrupt(); }};
}

std::uint32_t HostShortcut::access(std::uint32_t offset, bool write, std::uint32_t data) {
  RegisterAccess access{offset, write, data, RegisterAccess::all_lanes};
  // The request takes one of the bus's own cycles, and the response the rest.
  cycle_ = block_.serve(access, cycle_ + one_cycle) + Bus::single_beat_overhead - one_cycle;
  if (!access.ok) {
    fail(Failure::device_error,
         fmt::format("{} has no register at {:#x}", block_.basename(), offset));
  }
  return access.data;
}

void HostShortcut::wait_for_interrupt() {
  // At LT a job's end is planned as it starts.
  const auto rise = block_.irq_line().take_rise();
  if (!rise) return sc_core::wait(never_);
  cycle_ = std::max(cycle_, bus_.cycle_from(*rise));
  // What else is due by then, such as a time limit, comes first.
  const sc_core::sc_time ahead = bus_.until(cycle_);
  if (ahead >= quantum_ || ahead >= sc_core::sc_time_to_pending_activity()) sc_core::wait(ahead);
  reached_ = cycle_;
}

}  // namespace pqvp
