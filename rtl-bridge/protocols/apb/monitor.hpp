#pragma once

#include <array>

#include "rtl-bridge/plugin/pin.hpp"
#include "rtl-bridge/protocols/referee.hpp"

namespace pqvp {

/// APB lets a slave do anything at any time, so all its rules are for the requester.
class ApbMonitor {
 public:
  struct Pins {
    Pin psel, penable, pwrite, paddr, pready;
  };

  ApbMonitor(Referee referee, const Pins& pins) : referee_(std::move(referee)), pins_(pins) {}

  void sample(Cycles cycle) {
    const bool selected = pins_.psel.get() != 0;
    if (!selected && !under_way_) return;
    referee_.begin(cycle);
    const bool enabled = selected && pins_.penable.get() != 0;
    if (enabled != under_way_) {
      referee_.broken(Referee::no_waiver, "penable is {} a setup cycle",
                      enabled ? "high without" : "not high from then until pready, after");
    }
    const std::array request{pins_.paddr.get(), pins_.pwrite.get()};
    if (enabled && request != request_) {
      referee_.broken(Referee::no_waiver, "paddr or pwrite changed before pready rose");
    }
    request_ = request;
    under_way_ = !enabled || (pins_.pready.present() && pins_.pready.get() == 0);
  }

 private:
  Referee referee_;
  Pins pins_;
  bool under_way_ = false;
  std::array<std::uint64_t, 2> request_{};
};

}  // namespace pqvp
