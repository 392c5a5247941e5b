#pragma once

#include <span>

#include "models/interconnect/crossing.hpp"
#include "models/interconnect/initiator_link.hpp"
#include "models/interconnect/link_traffic.hpp"

namespace pqvp {

/// Takes the CPU's accesses over the bus, one at a time and one beat each.
class BusPort final : private InitiatorLink::Client {
 public:
  struct Result {
    bool ok = false;
    Cycles answered;  ///< the CPU's cycle in which the response is valid
  };

  /// If it `contends` it uses the four phases, and else `b_transport`.
  BusPort(const char* name, InitiatorSocket& socket, const Crossing& crossing, bool contends);

  /// The CPU asks in `cycle`, which must not have passed. It may wait.
  Result access(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data,
                Cycles cycle);

  [[nodiscard]] const MasterTraffic& traffic() const { return traffic_; }

 private:
  void on_response(Payload& payload, const sc_core::sc_time& at) override;

  InitiatorLink link_;
  Crossing crossing_;
  bool contends_;
  PayloadPool<Payload> pool_;
  Cycles responded_in_;
  sc_core::sc_event responded_;
  MasterTraffic traffic_;
};

}  // namespace pqvp
