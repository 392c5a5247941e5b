#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "models/kernel/cycles.hpp"
#include "rtl-bridge/protocols/axi/pins.hpp"

namespace pqvp {

/// The message names the interface, the signal, the cycle and the rule.
class AxiViolation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Watches both sides of an AXI4 or AXI4-Lite interface, and drives nothing.
class AxiMonitor {
 public:
  AxiMonitor(std::string name, const AxiPins& pins);
  ~AxiMonitor();
  AxiMonitor(const AxiMonitor&) = delete;
  AxiMonitor& operator=(const AxiMonitor&) = delete;

  /// Call once for each clocked cycle out of reset, after the inputs have settled and before the
  /// rising edge. Cycles with no VALID high may be skipped. Throws an AxiViolation.
  void sample(Cycles cycle);

  /// Forgets every transaction, as the interface's reset does.
  void reset();

 private:
  class Rules;
  std::unique_ptr<Rules> rules_;
};

}  // namespace pqvp
