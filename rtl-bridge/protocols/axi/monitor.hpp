#pragma once

#include <memory>
#include <string>

#include "models/kernel/cycles.hpp"
#include "rtl-bridge/protocols/axi/pins.hpp"
#include "rtl-bridge/protocols/referee.hpp"

namespace pqvp {

/// Watches both sides of an AXI4 or AXI4-Lite interface, and drives nothing.
class AxiMonitor {
 public:
  AxiMonitor(std::string name, const AxiPins& pins, Waivers waived = {});
  ~AxiMonitor();
  AxiMonitor(const AxiMonitor&) = delete;
  AxiMonitor& operator=(const AxiMonitor&) = delete;

  /// Those that can be waived.
  static std::vector<std::string_view> rules();

  /// Call once for each clocked cycle out of reset, after the inputs have settled and before the
  /// rising edge. Cycles with no VALID high may be skipped. Throws a ProtocolViolation.
  void sample(Cycles cycle);

  /// Forgets every transaction, as the interface's reset does.
  void reset();

 private:
  class Rules;
  std::unique_ptr<Rules> rules_;
};

}  // namespace pqvp
