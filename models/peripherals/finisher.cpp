#include "models/peripherals/finisher.hpp"

#include <utility>

namespace pqvp {

Finisher::Finisher(const sc_core::sc_module_name& name, Handler handler)
    : RegisterDevice(name, window_bytes, 4, Widths::any), handler_(std::move(handler)) {}

std::string Finisher::register_name(std::uint32_t offset) {
  return offset < 4 ? "FINISH" : std::string();
}

void Finisher::write(std::uint32_t offset, std::uint32_t value) {
  if (offset != 0) return;
  const std::uint32_t command = value & 0xFFFFU;
  if (command == 0x5555) handler_({Request::Kind::passed});
  if (command == 0x3333) handler_({Request::Kind::failed, value >> 16U});
  if (command == 0x7777) handler_({Request::Kind::reset});
}

}  // namespace pqvp
