#pragma once

#include "rtl-bridge/protocols/referee.hpp"

namespace pqvp {

/// Watches the responses of an AHB-Lite slave.
class AhbMonitor {
 public:
  static constexpr std::string_view two_cycle_error = "two-cycle-error";
  static constexpr std::string_view idle_okay = "idle-okay";

  /// What the slave is answering in a cycle.
  enum class Phase { nothing, idle_transfer, transfer };

  explicit AhbMonitor(Referee referee) : referee_(std::move(referee)) {}

  void sample(Cycles cycle, Phase phase, bool ready, bool error) {
    referee_.begin(cycle);
    if (phase == Phase::idle_transfer && (!ready || error)) {
      referee_.broken(idle_okay, "{} in answer to an idle transfer",
                      error ? "hresp is high" : "hreadyout is low");
    }
    if (phase == Phase::transfer && announced_ != (error && ready)) {
      referee_.broken(two_cycle_error,
                      "an error must be one cycle of hresp with hreadyout low, and then one with "
                      "it high");
    }
    announced_ = phase == Phase::transfer && error && !ready;
  }

 private:
  Referee referee_;
  bool announced_ = false;
};

}  // namespace pqvp
