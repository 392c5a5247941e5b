#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "models/peripherals/register_device.hpp"

namespace pqvp {

/// A 16550 with byte registers, as on QEMU's `virt`.
///
/// It sends at once, whatever the divisor. The input waits on the line until it is read, so it
/// never overruns and a FIFO reset loses none of it; a reset of the device starts it again. The
/// modem's lines never change by themselves, so MSR has no delta bits and raises no interrupt.
class Uart final : public RegisterDevice {
 public:
  static constexpr std::uint32_t base = 0x1000'0000;
  static constexpr std::uint32_t window_bytes = 0x100;
  static constexpr unsigned plic_source = 10;

  sc_core::sc_out<bool> irq{"irq"};

  /// `output` is flushed at the end of each line.
  Uart(const sc_core::sc_module_name& name, std::ostream& output, std::string input = "");

  /// Empty where there is no register.
  static std::string register_name(std::uint32_t offset);

  /// Puts this on the line, in place of any other input.
  void feed(std::string input) { input_ = std::move(input); }
  void flush() { output_.flush(); }

 private:
  struct State {
    std::uint8_t dll = 12;  ///< 9600 baud from the usual crystal
    std::uint8_t dlm = 0;
    std::uint8_t ier = 0;
    std::uint8_t fcr = 0;
    std::uint8_t lcr = 0;
    std::uint8_t mcr = 0;
    std::uint8_t scr = 0;
    bool thre_pending = false;
    bool overrun = false;
    std::string looped;  ///< sent in loopback, and not yet read
    std::size_t input_read = 0;
  };

  [[nodiscard]] std::uint32_t peek(std::uint32_t offset) const override;
  void after_read(std::uint32_t offset) override;
  void write(std::uint32_t offset, std::uint32_t value) override;
  void clear() override { state_ = {}; }
  void drive() override;

  /// `offset`, or a number beyond the window where DLAB puts a divisor latch in its place.
  [[nodiscard]] std::uint32_t decode(std::uint32_t offset) const;
  [[nodiscard]] std::string_view received() const;
  /// The low half of IIR.
  [[nodiscard]] std::uint8_t interrupt_cause() const;
  [[nodiscard]] std::uint8_t modem_status() const;
  void send(char byte);

  std::ostream& output_;
  std::string input_;
  State state_;
};

}  // namespace pqvp
