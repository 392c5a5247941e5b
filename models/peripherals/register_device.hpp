#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <systemc>
#include <tlm>

namespace pqvp {

/// A window of equally wide registers, addressed from its base.
///
/// An access must be one whole register, unless the device takes any width. It acts at the kernel's
/// time and adds no delay, so the initiator synchronises first. A debug read may have any size and
/// changes nothing; a debug write reaches no bytes. Offsets with no register read 0 and ignore
/// writes.
///
/// One process drives the outputs. Signals show an access or a reset two delta cycles after it.
class RegisterDevice : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<RegisterDevice> socket{"socket"};

  /// Puts it as at power-up.
  void reset();

 protected:
  /// With `any`, up to four bytes at a register's offset reach that one register, as on QEMU.
  enum class Widths : std::uint8_t { exact, any };

  RegisterDevice(const sc_core::sc_module_name& name, std::uint32_t window_bytes,
                 std::uint32_t register_bytes, Widths widths = Widths::exact);

  /// Has `drive` called after `delay`, unless something calls it sooner.
  void drive_after(const sc_core::sc_time& delay) { changed_.notify(delay); }

 private:
  SC_HAS_PROCESS(RegisterDevice);

  [[nodiscard]] virtual std::uint32_t peek(std::uint32_t offset) const = 0;
  virtual void before_read(std::uint32_t /*offset*/) {}
  /// What a read does, beyond giving the value that `peek` gave just before.
  virtual void after_read(std::uint32_t /*offset*/) {}
  virtual void write(std::uint32_t offset, std::uint32_t value) = 0;
  virtual void clear() {}
  /// Writes the outputs. It runs at the start, after each access and reset, and on whatever a
  /// derived class's constructor adds to `sensitive`.
  virtual void drive() {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_dbg(tlm::tlm_generic_payload& payload);
  [[nodiscard]] tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload) const;

  std::uint32_t window_bytes_;
  std::uint32_t register_bytes_;
  Widths widths_;
  sc_core::sc_event changed_;
};

}  // namespace pqvp
