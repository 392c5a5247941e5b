#include "models/peripherals/uart.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pqvp {
namespace {

enum Register : std::uint8_t {
  rbr_thr,
  ier,
  iir_fcr,
  lcr,
  mcr,
  lsr,
  msr,
  scr,
};
constexpr std::uint32_t dll = Uart::window_bytes;
constexpr std::uint32_t dlm = dll + 1;

constexpr unsigned ier_received = 0x01;
constexpr unsigned ier_thre = 0x02;
constexpr unsigned ier_line_status = 0x04;
constexpr unsigned iir_none = 0x01;
constexpr unsigned iir_thre = 0x02;
constexpr unsigned iir_received = 0x04;
constexpr unsigned iir_line_status = 0x06;
constexpr unsigned iir_timeout = 0x0C;
constexpr unsigned iir_fifos_on = 0xC0;
constexpr unsigned fcr_enable = 0x01;
constexpr unsigned fcr_clear_receiver = 0x02;
constexpr unsigned lcr_dlab = 0x80;
constexpr unsigned mcr_loopback = 0x10;
constexpr unsigned lsr_data_ready = 0x01;
constexpr unsigned lsr_overrun = 0x02;
constexpr unsigned lsr_transmitter_empty = 0x60;
constexpr unsigned msr_connected = 0xB0;  ///< DCD, DSR and CTS
constexpr unsigned msr_carrier = 0x80;

constexpr std::size_t fifo_bytes = 16;
constexpr std::array<std::size_t, 4> trigger_levels{1, 4, 8, 14};
/// More than any driver needs to send a byte.
constexpr std::int64_t reads_that_look = 8;
constexpr std::chrono::milliseconds key_period{1};

}  // namespace

Uart::Uart(const sc_core::sc_module_name& name, std::ostream& output, std::string input)
    : RegisterDevice(name, window_bytes, 1, Widths::any),
      output_(output),
      input_(std::move(input)) {}

std::string Uart::register_name(std::uint32_t offset) {
  constexpr std::array names{"RBR/THR", "IER", "IIR/FCR", "LCR", "MCR", "LSR", "MSR", "SCR"};
  return offset < names.size() ? names[offset] : "";
}

std::uint32_t Uart::decode(std::uint32_t offset) const {
  return (state_.lcr & lcr_dlab) != 0 && offset <= ier ? dll + offset : offset;
}

std::string_view Uart::received() const {
  if (!state_.looped.empty() || (state_.mcr & mcr_loopback) != 0) return state_.looped;
  if (!state_.due) return input_.ready();
  if (time_to_go() != sc_core::SC_ZERO_TIME) return {};
  const sc_core::sc_time late = sc_core::sc_time_stamp() - *state_.due;
  return input_.ready().substr(0, 1 + (late.value() / character_time().value()));
}

sc_core::sc_time Uart::character_time() const {
  // A start bit, eight data bits and a stop bit, of 16 ticks each.
  const unsigned divisor = std::max(unsigned{state_.dlm} << 8U | state_.dll, 1U);
  return {10.0 * 16 * divisor / crystal_hertz, sc_core::SC_SEC};
}

sc_core::sc_time Uart::time_to_go() const {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  return std::max(state_.due.value_or(now), now) - now;
}

bool Uart::awaits_input() const {
  return (state_.ier & ier_received) != 0 && (state_.mcr & mcr_loopback) == 0 &&
         received().empty() && state_.looks_in_vain == 0;
}

void Uart::look(std::chrono::milliseconds patience) {
  if (time_to_go() != sc_core::SC_ZERO_TIME || (state_.mcr & mcr_loopback) != 0) return;
  if (input_.is_open()) flush();  // a prompt may have no end of line
  input_.is_terminal() ? input_.fetch_key(patience) : input_.fetch(1);
  if (input_.ran_out()) ++state_.looks_in_vain;
}

void Uart::take_byte() {
  input_.take(1);
  if (!state_.due) return;
  // The sender pauses while the FIFO is full.
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  const sc_core::sc_time backlog = std::min(now - *state_.due, character_time() * (fifo_bytes - 1));
  state_.due = now - backlog + character_time();
}

void Uart::clear() {
  state_ = {};
  input_.rewind();
}

std::uint8_t Uart::interrupt_cause() const {
  if ((state_.ier & ier_line_status) != 0 && state_.overrun) return iir_line_status;
  if ((state_.ier & ier_received) != 0 && !received().empty()) {
    // The timeout for a FIFO below its trigger level takes no time.
    return received().size() < trigger_levels[state_.fcr >> 6U] ? iir_timeout : iir_received;
  }
  return (state_.ier & ier_thre) != 0 && state_.thre_pending ? iir_thre : iir_none;
}

std::uint8_t Uart::modem_status() const {
  const unsigned control = state_.mcr;
  if ((control & mcr_loopback) == 0) {
    return state_.looks_in_vain == 0 ? msr_connected : msr_connected & ~msr_carrier;
  }
  // DTR comes back as DSR, RTS as CTS, OUT1 as RI and OUT2 as DCD.
  return (control & 0x1U) << 5U | (control & 0x2U) << 3U | (control & 0xCU) << 4U;
}

std::uint32_t Uart::peek(std::uint32_t offset) const {
  switch (decode(offset)) {
    case rbr_thr:
      return received().empty() ? 0 : static_cast<std::uint8_t>(received().front());
    case ier:
      return state_.ier;
    case iir_fcr:
      return interrupt_cause() | ((state_.fcr & fcr_enable) != 0 ? iir_fifos_on : 0);
    case lcr:
      return state_.lcr;
    case mcr:
      return state_.mcr;
    case lsr:
      return lsr_transmitter_empty | (received().empty() ? 0 : lsr_data_ready) |
             (state_.overrun ? lsr_overrun : 0);
    case msr:
      return modem_status();
    case scr:
      return state_.scr;
    case dll:
      return state_.dll;
    case dlm:
      return state_.dlm;
    default:
      return 0;
  }
}

void Uart::before_read(std::uint32_t offset) {
  if (offset != lsr && decode(offset) != rbr_thr) return;
  const bool expected = std::exchange(state_.look_expected, false);
  if (++state_.reads_since_sending >= reads_that_look || expected) look();
}

void Uart::after_read(std::uint32_t offset) {
  if (decode(offset) == rbr_thr && !received().empty()) {
    if (state_.looped.empty()) {
      take_byte();
    } else {
      state_.looped.erase(0, 1);
    }
  }
  if (offset == iir_fcr && interrupt_cause() == iir_thre) state_.thre_pending = false;
  if (offset == lsr) state_.overrun = false;
}

void Uart::write(std::uint32_t offset, std::uint32_t value) {
  switch (decode(offset)) {
    case rbr_thr:
      send(static_cast<char>(value));
      break;
    case ier:
      if ((value & ~state_.ier & ier_thre) != 0) state_.thre_pending = true;
      state_.ier = value & 0x0FU;
      break;
    case iir_fcr:
      if ((value & fcr_clear_receiver) != 0 || ((value ^ state_.fcr) & fcr_enable) != 0) {
        state_.looped.clear();
      }
      state_.fcr = (value & fcr_enable) != 0 ? value : 0;
      break;
    case lcr:
      state_.lcr = value;
      state_.due = sc_core::sc_time_stamp() + character_time();
      break;
    case mcr:
      state_.mcr = value & 0x1FU;
      break;
    case scr:
      state_.scr = value;
      break;
    case dll:
      state_.dll = value;
      break;
    case dlm:
      state_.dlm = value;
      break;
    default:
      break;
  }
}

void Uart::send(char byte) {
  state_.thre_pending = true;
  state_.reads_since_sending = 0;
  if ((state_.mcr & mcr_loopback) == 0) {
    output_.put(byte);
    if (byte == '\n') flush();
    return;
  }
  const bool has_fifo = (state_.fcr & fcr_enable) != 0;
  if (state_.looped.size() < (has_fifo ? fifo_bytes : 1)) {
    state_.looped.push_back(byte);
    return;
  }
  // A full FIFO loses the new byte; a lone holding register loses the old one.
  state_.overrun = true;
  if (!has_fifo) state_.looped.back() = byte;
}

void Uart::drive() {
  if (awaits_input()) look(cpu_idles() ? key_period : std::chrono::milliseconds{});
  irq.write(interrupt_cause() != iir_none);
  if (!awaits_input()) return;
  const sc_core::sc_time to_go = time_to_go();
  drive_after(to_go != sc_core::SC_ZERO_TIME
                  ? to_go
                  : sc_core::sc_time(key_period.count(), sc_core::SC_MS));
}

}  // namespace pqvp
