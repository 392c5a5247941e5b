#include "models/cpu/bus_port.hpp"

namespace pqvp {

BusPort::BusPort(const char* name, InitiatorSocket& socket, const Crossing& crossing, bool contends)
    : link_(name, *this), crossing_(crossing), contends_(contends) {
  link_.socket.bind(socket);
}

BusPort::Result BusPort::access(tlm::tlm_command command, std::uint32_t address,
                                std::span<std::uint8_t> data, Cycles cycle) {
  const Clock& bus = crossing_.bus();
  const Cycles valid = crossing_.to_bus(cycle);
  Payload& payload = pool_.take();
  prepare(payload, command, address, data);
  if (contends_) {
    link_.request(payload, bus.edge(valid));
    sc_core::wait(responded_);
  } else {
    sc_core::sc_time delay = bus.until(valid);
    link_.socket->b_transport(payload, delay);
    responded_in_ = bus.cycle_from(sc_core::sc_time_stamp() + delay) - one_cycle;
  }
  (payload.is_read() ? traffic_.read : traffic_.written).count(payload.get_data_length(), 1);
  const Result result{payload.is_response_ok(), crossing_.to_device(responded_in_)};
  payload.release();
  return result;
}

void BusPort::on_response(Payload& payload, const sc_core::sc_time& at) {
  responded_in_ = crossing_.bus().cycle_from(at);
  link_.finish(payload, crossing_.bus().edge(responded_in_ + one_cycle));
  responded_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace pqvp
