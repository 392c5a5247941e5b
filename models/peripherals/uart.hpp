#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "models/kernel/console_input.hpp"
#include "models/peripherals/register_device.hpp"

namespace pqvp {

/// A 16550 with byte registers, as on QEMU's `virt`.
///
/// It sends at once, whatever the divisor. The input waits on the line until it is read, so it
/// never overruns and a FIFO reset loses none of it. It is all there at once, until a write to LCR
/// sets the line up; from then on it comes at the divisor's rate. A stream is read only while the
/// program looks for input. DCD falls when such a look finds that the input has run out; MSR has no
/// delta bits and raises no interrupt.
class Uart final : public RegisterDevice {
 public:
  static constexpr std::uint32_t base = 0x1000'0000;
  static constexpr std::uint32_t window_bytes = 0x100;
  static constexpr unsigned plic_source = 10;
  static constexpr std::uint32_t line_status = base + 5;
  static constexpr std::uint32_t crystal_hertz = 1'843'200;

  sc_core::sc_out<bool> irq{"irq"};
  /// While it gives true, waiting for a terminal's key holds simulated time to real time.
  std::function<bool()> cpu_idles = [] { return false; };

  /// `output` is flushed at the end of each line.
  Uart(const sc_core::sc_module_name& name, std::ostream& output, std::string input = "");

  /// Empty where there is no register.
  static std::string register_name(std::uint32_t offset);

  /// Puts this on the line, in place of any other input.
  void feed(ConsoleInput input) { input_ = std::move(input); }
  /// The coming read of LSR is a look for input. Several reads with nothing sent count as one too.
  void expect_look() { state_.look_expected = true; }
  /// Whether the receive interrupt is enabled, and input is yet to raise it.
  [[nodiscard]] bool awaits_input() const;
  /// Looks that have found the input at its end.
  [[nodiscard]] std::int64_t looks_in_vain() const { return state_.looks_in_vain; }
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
    std::string looped;                   ///< sent in loopback, and not yet read
    std::optional<sc_core::sc_time> due;  ///< of the next byte, once the line is set up
    std::int64_t reads_since_sending = 0;
    bool look_expected = false;
    std::int64_t looks_in_vain = 0;
  };

  [[nodiscard]] std::uint32_t peek(std::uint32_t offset) const override;
  void before_read(std::uint32_t offset) override;
  void after_read(std::uint32_t offset) override;
  void write(std::uint32_t offset, std::uint32_t value) override;
  void clear() override;
  void drive() override;

  /// `offset`, or a number beyond the window where DLAB puts a divisor latch in its place.
  [[nodiscard]] std::uint32_t decode(std::uint32_t offset) const;
  [[nodiscard]] std::string_view received() const;
  /// The low half of IIR.
  [[nodiscard]] std::uint8_t interrupt_cause() const;
  [[nodiscard]] std::uint8_t modem_status() const;
  [[nodiscard]] sc_core::sc_time character_time() const;
  /// Until the next byte can be there.
  [[nodiscard]] sc_core::sc_time time_to_go() const;
  /// Fetches that byte if it is due. A terminal is given `patience` for it.
  void look(std::chrono::milliseconds patience = {});
  void take_byte();
  void send(char byte);

  std::ostream& output_;
  ConsoleInput input_;
  State state_;
};

}  // namespace pqvp
