#include "models/cpu/bus_port.hpp"

namespace pqvp {

BusPort::BusPort(InitiatorSocket& read, InitiatorSocket& write, const Crossing& crossing,
                 std::uint32_t bus_bytes, bool contends)
    : crossing_(crossing),
      bus_bytes_(bus_bytes),
      contends_(contends),
      reads_("reads", read, *this, tlm::TLM_READ_COMMAND),
      writes_("writes", write, *this, tlm::TLM_WRITE_COMMAND) {}

BusPort::Result BusPort::access(tlm::tlm_command command, std::uint32_t address,
                                std::span<std::uint8_t> data, Cycles cycle) {
  Direction& direction = command == tlm::TLM_WRITE_COMMAND ? writes_ : reads_;
  direction.start(address, data, drain(cycle), true);
  const Cycles answered = direction.await();
  return {direction.ok, answered};
}

Cycles BusPort::fill(const Window& part, Cycles cycle) {
  reads_.start(part.base, std::span(unused_).first(part.size), cycle, true);
  return reads_.await();
}

void BusPort::post(const Window& part, Cycles cycle) {
  // Not `unused_`, which a fill would change while the write is in flight.
  static std::array<std::uint8_t, CacheTags::longest_line> nothing{};
  writes_.start(part.base, std::span(nothing).first(part.size), cycle, false);
}

BusPort::Direction::Direction(const char* name, InitiatorSocket& socket, BusPort& port,
                              tlm::tlm_command command)
    : link_(name, *this), port_(port), command_(command) {
  link_.socket.bind(socket);
}

void BusPort::Direction::start(std::uint64_t address, std::span<std::uint8_t> data, Cycles cycle,
                               bool has_effect) {
  const Clock& bus = port_.crossing_.bus();
  Payload& payload = port_.pool_.take();
  prepare(payload, command_, address, data);
  if (!has_effect) {
    payload.set_byte_enable_ptr(&port_.disabled_);
    payload.set_byte_enable_length(1);
  }
  beats_ = beats_of(address, payload.get_data_length(), port_.bus_bytes_);
  const Cycles valid = port_.crossing_.burst_to_bus(cycle, Cycles{payload.is_write() ? beats_ : 1});
  ended_.reset();
  if (port_.contends_) {
    link_.request(payload, bus.edge(valid));
  } else {
    sc_core::sc_time delay = bus.until(valid);
    link_.socket->b_transport(payload, delay);
    answered(payload, bus.cycle_from(sc_core::sc_time_stamp() + delay) - one_cycle);
  }
  payload.release();
}

Cycles BusPort::Direction::await() {
  while (!ended_) sc_core::wait(responded_);
  return *ended_;
}

void BusPort::Direction::answered(const Payload& payload, Cycles first) {
  const Cycles beats{payload.is_read() ? beats_ : 1};
  ended_ = port_.crossing_.burst_to_device(first, beats) + beats - one_cycle;
  ok = payload.is_response_ok();
  moved.count(payload.get_data_length(), beats_);
}

void BusPort::Direction::on_response(Payload& payload, const sc_core::sc_time& at) {
  const Clock& bus = port_.crossing_.bus();
  const Cycles first = bus.cycle_from(at);
  answered(payload, first);
  link_.finish(payload, bus.edge(first + Cycles{payload.is_read() ? beats_ : 1}));
  Agenda::notify(responded_);
}

}  // namespace pqvp
