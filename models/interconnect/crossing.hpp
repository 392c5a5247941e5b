#pragma once

#include <algorithm>
#include <optional>

#include "models/kernel/clock.hpp"

namespace pqvp {

/// The boundary between a device's clock and the bus's, as arithmetic on cycles.
///
/// Between two clocks, even of one frequency, it is a FIFO in each direction: what is valid in one
/// cycle is written at that cycle's end, and shows on the other side `stages` edges later. On one
/// clock it is only the register in front of the bus.
class Crossing {
 public:
  /// A device on the bus's own clock.
  explicit Crossing(const Clock& bus) : device_(bus), bus_(bus) {}
  Crossing(const Clock& device, const Clock& bus, Cycles stages)
      : device_(device), bus_(bus), stages_(stages), period_(device.common_period(bus)) {}

  [[nodiscard]] const Clock& device() const { return device_; }
  [[nodiscard]] const Clock& bus() const { return bus_; }
  /// Whether a FIFO stands between the two, which takes beats at the bus's pace.
  [[nodiscard]] bool buffers() const { return stages_.has_value(); }

  /// From two device cycles of equal phase, the edges of both clocks follow in the same pattern.
  [[nodiscard]] Cycles phase(Cycles device_cycle) const {
    return Cycles{period_ == one_cycle ? 0 : device_cycle.count() % period_.count()};
  }

  [[nodiscard]] Cycles to_bus(Cycles device_cycle) const {
    const Cycles written = device_cycle + one_cycle;
    return stages_ ? bus_.cycle_at(device_, written) + *stages_ : written;
  }

  [[nodiscard]] Cycles to_device(Cycles bus_cycle) const {
    return stages_ ? device_.cycle_at(bus_, bus_cycle + one_cycle) + *stages_ : bus_cycle;
  }

  /// The device's cycle for the first beat of a burst. It is held back until the rest can follow
  /// without a gap: a slow bus delays bursts, never beats.
  [[nodiscard]] Cycles burst_to_device(Cycles first_bus_cycle, Cycles beats) const {
    const Cycles rest = beats - one_cycle;
    return std::max(to_device(first_bus_cycle), to_device(first_bus_cycle + rest) - rest);
  }

  /// The same the other way: a slow device does not hold the bus between its beats.
  [[nodiscard]] Cycles burst_to_bus(Cycles first_device_cycle, Cycles beats) const {
    const Cycles rest = beats - one_cycle;
    return std::max(to_bus(first_device_cycle), to_bus(first_device_cycle + rest) - rest);
  }

 private:
  Clock device_;
  Clock bus_;
  std::optional<Cycles> stages_;
  Cycles period_{1};
};

}  // namespace pqvp
