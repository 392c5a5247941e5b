#pragma once

#include "rtl-bridge/runner/rtl_runner.hpp"

namespace pqvp {

/// A user's design, and which of its ports do what.
struct RtlManifest {
  RtlDesign design;
  RtlInterface ports;
};

/// A user's RTL on the bus. Debug transport cannot reach its registers.
class RtlBlock final : public BusBlock, private RtlRunner::Client {
 public:
  /// Covers a reset synchroniser, and an interrupt or a start that is registered a few times.
  static constexpr Cycles settling{16};

  /// Throws an InputError if the plug-in cannot be built or its ports do not fit.
  RtlBlock(const sc_core::sc_module_name& name, const RtlManifest& manifest,
           std::uint64_t window_bytes, const BusConfig& bus, const Crossing& crossing,
           const RtlOptions& options)
      : BusBlock(name, window_bytes, bus, crossing),
        runner_("runner", manifest.design, with_settling(manifest.ports), options, dma_sockets(),
                *this) {}

  [[nodiscard]] std::optional<std::string> stall() const override { return runner_.stall(); }
  [[nodiscard]] const std::string& rtl_hash() const { return runner_.hash(); }
  [[nodiscard]] Cycles busy_cycles() const { return runner_.busy_cycles(); }

 private:
  static RtlInterface with_settling(RtlInterface ports) {
    ports.settling = std::max(ports.settling, settling);
    return ports;
  }

  Cycles access(RegisterAccess& access, Cycles cycle) override {
    return runner_.access(access, cycle);
  }
  std::optional<std::uint32_t> peek(std::uint32_t /*offset*/) override { return std::nullopt; }
  void on_interrupt(bool level, Cycles cycle) override { drive_irq(level, cycle); }

  RtlRunner runner_;
};

}  // namespace pqvp
