#include "platforms/devices/native_driver.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "models/interconnect/blocking_target.hpp"
#include "models/kernel/failure.hpp"

namespace pqvp {

using sc_core::sc_time;

NativeDriver::NativeDriver(const sc_core::sc_module_name& name, std::uint64_t base, Program program)
    : sc_module(name), base_(base), program_(std::move(program)) {
  keeper_.reset();
  SC_THREAD(run);
  set_stack_size(blocking_stack_bytes);
  SC_METHOD(latch_interrupt);
  sensitive << irq.pos();
  dont_initialize();
}

pqvp_io NativeDriver::io(bool interrupts) {
  pqvp_io io{.context = this,
             .read =
                 [](void* native, std::uint32_t offset) {
                   return static_cast<NativeDriver*>(native)->read_register(offset);
                 },
             .write =
                 [](void* native, std::uint32_t offset, std::uint32_t value) {
                   static_cast<NativeDriver*>(native)->write_register(offset, value);
                 }};
  if (interrupts) {
    io.wait_for_interrupt = [](void* native) {
      static_cast<NativeDriver*>(native)->wait_for_interrupt();
    };
  }
  return io;
}

void NativeDriver::wire(Platform& platform, const PlacedBlock& placed, Program program) {
  const std::string name = placed.name + "_host";
  auto& native = platform.make<NativeDriver>(name, placed.window.base, std::move(program));
  native.irq.bind(*placed.irq);
  platform.add_master(name, native.socket, {.trace = platform.trace_master(placed.name + " host")});
}

tlm::tlm_response_status NativeDriver::access(tlm::tlm_command command, std::uint64_t address,
                                              std::span<std::uint8_t> data) {
  prepare(payload_, command, address, data);
  if (command == tlm::TLM_WRITE_COMMAND) stale_ = now();
  sc_time delay = keeper_.get_local_time();
  socket->b_transport(payload_, delay);
  keeper_.set_and_sync(delay);
  return payload_.get_response_status();
}

std::uint32_t NativeDriver::register_access(tlm::tlm_command command, std::uint32_t offset,
                                            std::uint32_t value) {
  auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof value>>(value);
  if (access(command, base_ + offset, bytes) != tlm::TLM_OK_RESPONSE) {
    fail(Failure::device_error, fmt::format("the register at {:#x} answered with {}",
                                            base_ + offset, payload_.get_response_string()));
  }
  return std::bit_cast<std::uint32_t>(bytes);
}

std::uint32_t NativeDriver::read_register(std::uint32_t offset) {
  return register_access(tlm::TLM_READ_COMMAND, offset, 0);
}

void NativeDriver::write_register(std::uint32_t offset, std::uint32_t value) {
  register_access(tlm::TLM_WRITE_COMMAND, offset, value);
}

void NativeDriver::latch_interrupt() {
  rose_ = kernel_time();
  interrupt_.notify();
}

void NativeDriver::wait_for_interrupt() {
  const sc_time called = now();
  // A rise that the kernel gets to only now may lie before the last wait, which has counted it.
  while (rose_ <= woken_) wait(interrupt_);
  woken_ = std::max(called, rose_);
  keeper_.reset();
  if (called > kernel_time()) keeper_.set(called - kernel_time());
}

bool NativeDriver::wait_for_level(const sc_time& timeout) {
  synchronise();
  // A change that is due at this very time, such as the fall that a write has just caused, settles.
  wait(sc_core::SC_ZERO_TIME);
  const bool has_risen = rose_ > stale_;
  if (!has_risen && !irq.read()) wait(timeout, irq.posedge_event());
  keeper_.reset();
  stale_ = now();
  return has_risen || irq.read();
}

void NativeDriver::idle(const sc_time& time) {
  keeper_.set_and_sync(keeper_.get_local_time() + time);
}

void NativeDriver::synchronise() {
  keeper_.set(now() - kernel_time());
  keeper_.sync();
}

std::size_t NativeDriver::debug(tlm::tlm_command command, std::uint64_t address,
                                std::span<std::uint8_t> data) {
  prepare(payload_, command, address, data);
  return socket->transport_dbg(payload_);
}

}  // namespace pqvp
