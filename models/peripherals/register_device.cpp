#include "models/peripherals/register_device.hpp"

#include <algorithm>

namespace pqvp {

RegisterDevice::RegisterDevice(const sc_core::sc_module_name& name, std::uint32_t window_bytes,
                               std::uint32_t register_bytes, Widths widths)
    : sc_module(name),
      window_bytes_(window_bytes),
      register_bytes_(register_bytes),
      widths_(widths) {
  socket.register_b_transport(this, &RegisterDevice::b_transport);
  socket.register_transport_dbg(this, &RegisterDevice::transport_dbg);
  SC_METHOD(drive);
  sensitive << changed_;
}

void RegisterDevice::reset() {
  clear();
  drive_after(sc_core::SC_ZERO_TIME);
}

tlm::tlm_response_status RegisterDevice::check(const tlm::tlm_generic_payload& payload) const {
  if (payload.get_address() >= window_bytes_) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  const unsigned length = payload.get_data_length();
  if ((widths_ == Widths::exact ? length != register_bytes_ : length > 4) ||
      payload.get_streaming_width() < length) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (payload.get_address() % register_bytes_ != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

void RegisterDevice::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(check(payload));
  if (payload.is_response_error()) return;
  const auto offset = static_cast<std::uint32_t>(payload.get_address());
  if (payload.is_read()) {
    before_read(offset);
    const std::uint32_t value = peek(offset);
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
      payload.get_data_ptr()[i] = static_cast<std::uint8_t>(value >> (8 * i));
    }
    after_read(offset);
  } else if (payload.is_write()) {
    std::uint32_t value = 0;
    for (unsigned i = 0; i < std::min(register_bytes_, payload.get_data_length()); ++i) {
      value |= std::uint32_t{payload.get_data_ptr()[i]} << (8 * i);
    }
    write(offset, value);
  }
  drive_after(sc_core::SC_ZERO_TIME);
}

unsigned RegisterDevice::transport_dbg(tlm::tlm_generic_payload& payload) {
  if (!payload.is_read() || payload.get_address() >= window_bytes_) return 0;
  const auto first = static_cast<std::uint32_t>(payload.get_address());
  const unsigned count = std::min(payload.get_data_length(), window_bytes_ - first);
  std::uint32_t value = 0;
  for (unsigned i = 0; i < count; ++i) {
    const std::uint32_t lane = (first + i) % register_bytes_;
    if (i == 0 || lane == 0) value = peek(first + i - lane);
    payload.get_data_ptr()[i] = static_cast<std::uint8_t>(value >> (8 * lane));
  }
  return count;
}

}  // namespace pqvp
