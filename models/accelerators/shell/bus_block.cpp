#include "models/accelerators/shell/bus_block.hpp"

#include <cstring>

namespace pqvp {
namespace {

constexpr unsigned register_bytes = 4;

/// Of an access that lies inside one register.
RegisterAccess request_of(const Payload& payload, unsigned lane) {
  const std::uint8_t* const data = payload.get_data_ptr();
  const std::uint8_t* const enables = payload.get_byte_enable_ptr();
  const unsigned enable_period = enables != nullptr ? payload.get_byte_enable_length() : 0;
  const unsigned length = payload.get_data_length();
  RegisterAccess request{.offset = static_cast<std::uint32_t>(payload.get_address()) - lane,
                         .write = payload.is_write()};
  if (length == register_bytes && enable_period == 0) [[likely]] {
    request.strobes = RegisterAccess::all_lanes;
    if (request.write) std::memcpy(&request.data, data, register_bytes);
    return request;
  }
  for (unsigned i = 0; i < length; ++i) {
    if (enable_period != 0 && enables[i % enable_period] != TLM_BYTE_ENABLED) continue;
    request.strobes |= 1U << (lane + i);
    if (request.write) request.data |= std::uint32_t{data[i]} << (8 * (lane + i));
  }
  return request;
}

void deliver(const RegisterAccess& read, Payload& payload, unsigned lane) {
  std::uint8_t* const data = payload.get_data_ptr();
  if (read.strobes == RegisterAccess::all_lanes) [[likely]] {
    std::memcpy(data, &read.data, register_bytes);
    return;
  }
  for (unsigned i = 0; i < payload.get_data_length(); ++i) {
    if ((read.strobes >> (lane + i) & 1U) == 0) continue;
    data[i] = static_cast<std::uint8_t>(read.data >> (8 * (lane + i)));
  }
}

}  // namespace

BusBlock::BusBlock(const sc_core::sc_module_name& name, std::uint64_t window_bytes,
                   const BusConfig& bus, const Crossing& crossing)
    : sc_module(name), window_bytes_(window_bytes), crossing_(crossing), bus_bytes_(bus.bytes()) {
  registers.register_b_transport(this, &BusBlock::b_transport);
  registers.register_transport_dbg(this, &BusBlock::transport_dbg);
  irq_line_.out.bind(irq);
}

MasterTraffic BusBlock::traffic() const {
  MasterTraffic sum{{{}, times.reads}, {traffic_[output_stream], times.writes}};
  for (std::size_t s = 0; s < input_streams; ++s) sum.read += traffic_[s];
  return sum;
}

void BusBlock::b_transport(Payload& payload, sc_core::sc_time& delay) {
  const auto lane = static_cast<unsigned>(payload.get_address() % register_bytes);
  const unsigned length = payload.get_data_length();
  if (length > register_bytes - lane || payload.get_streaming_width() < length) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    return;
  }
  if (payload.get_address() >= window_bytes_) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return;
  }

  RegisterAccess request = request_of(payload, lane);
  const Clock& bus = crossing_.bus();
  const Cycles arrival = crossing_.to_device(bus.cycle_from(kernel_time() + delay));
  delay = bus.until(crossing_.to_bus(access(request, arrival)));
  if (payload.is_read()) deliver(request, payload, lane);
  payload.set_response_status(request.ok ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

unsigned BusBlock::transport_dbg(Payload& payload) {
  unsigned done = 0;
  for (; payload.is_read() && done < payload.get_data_length(); ++done) {
    const std::uint64_t address = payload.get_address() + done;
    if (address >= window_bytes_) break;
    const auto lane = static_cast<unsigned>(address % register_bytes);
    const auto word = peek(static_cast<std::uint32_t>(address) - lane);
    if (!word) break;
    payload.get_data_ptr()[done] = static_cast<std::uint8_t>(*word >> (8 * lane));
  }
  return done;
}

}  // namespace pqvp
