// Offsets and bits are written out from the 16550's data sheet, the PLIC specification and `virt`.

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <bit>
#include <sstream>

#include "models/interconnect/payload.hpp"
#include "models/peripherals/clint.hpp"
#include "models/peripherals/finisher.hpp"
#include "models/peripherals/plic.hpp"
#include "models/peripherals/uart.hpp"

namespace pqvp {
namespace {

using sc_core::SC_NS;
using sc_core::sc_signal;
using sc_core::sc_start;
using sc_core::sc_time;
using testing::ElementsAre;
using Bytes = std::vector<std::uint8_t>;

void settle() {
  do sc_start(sc_core::SC_ZERO_TIME);
  while (sc_core::sc_pending_activity_at_current_time());
}

void pass(double ns) {
  sc_start(ns, SC_NS);
  settle();
}

/// Reaches one device's registers from outside any process, and lets the signals settle.
class Master : public sc_core::sc_module {
 public:
  Master(const sc_core::sc_module_name& name, RegisterDevice& device, unsigned register_bytes)
      : sc_module(name), register_bytes_(register_bytes) {
    socket_.bind(device.socket);
  }

  tlm::tlm_response_status access(tlm::tlm_command command, std::uint32_t offset,
                                  std::span<std::uint8_t> data) {
    settle();
    Payload payload;
    prepare(payload, command, offset, data);
    sc_time delay;
    socket_->b_transport(payload, delay);
    EXPECT_EQ(delay, sc_core::SC_ZERO_TIME);
    settle();
    return payload.get_response_status();
  }

  std::uint32_t read(std::uint32_t offset) { return move(tlm::TLM_READ_COMMAND, offset, 0); }
  void write(std::uint32_t offset, std::uint32_t value) {
    move(tlm::TLM_WRITE_COMMAND, offset, value);
  }

  /// Gives the bytes that it reached.
  Bytes debug(std::uint32_t offset, std::size_t count,
              tlm::tlm_command command = tlm::TLM_READ_COMMAND) {
    settle();
    Bytes data(count, 0x55);
    Payload payload;
    prepare(payload, command, offset, data);
    data.resize(socket_->transport_dbg(payload));
    settle();
    return data;
  }

 private:
  std::uint32_t move(tlm::tlm_command command, std::uint32_t offset, std::uint32_t value) {
    auto data = std::bit_cast<std::array<std::uint8_t, 4>>(value);
    EXPECT_EQ(access(command, offset, std::span(data).first(register_bytes_)),
              tlm::TLM_OK_RESPONSE);
    return std::bit_cast<std::uint32_t>(data);
  }

  tlm_utils::simple_initiator_socket<Master> socket_{"socket"};
  unsigned register_bytes_;
};

struct UartTest : testing::Test {
  enum : std::uint8_t { data, ier, iir, lcr, mcr, lsr, msr, scr };
  static constexpr std::uint8_t fcr = iir;

  struct Terminal : std::stringbuf {
    std::string shown;

    int sync() override {
      shown = str();
      return 0;
    }
  };

  UartTest() { uart.irq(irq); }

  Terminal terminal;
  std::ostream output{&terminal};
  sc_signal<bool> irq{"irq"};
  Uart uart{"uart", output, "ok"};
  Master bus{"bus", uart, 1};
};

TEST_F(UartTest, ShowsOutputAtLineEndsAndOnDemand) {
  for (const char byte : std::string("a\nb")) bus.write(data, byte);
  EXPECT_EQ(terminal.shown, "a\n");
  uart.flush();
  EXPECT_EQ(terminal.shown, "a\nb");
}

TEST_F(UartTest, InputSurvivesTheUsualSetUpAndInterruptsUntilItIsRead) {
  bus.write(lcr, 0x80);
  bus.write(data, 3);
  bus.write(ier, 1);
  EXPECT_EQ(bus.read(data), 3);
  EXPECT_EQ(bus.read(ier), 1);
  bus.write(lcr, 0x03);
  bus.write(fcr, 0x07);
  EXPECT_EQ(terminal.str(), "");
  EXPECT_FALSE(irq.read());

  pass(2 * 10 * 16 * (0x103 / 1.8432e6) * 1e9 + 1);
  bus.write(ier, 1);
  EXPECT_EQ(bus.read(iir), 0xC4);
  bus.write(fcr, 0x41);
  EXPECT_EQ(bus.read(iir), 0xCC) << "two bytes are below a trigger level of four";
  EXPECT_EQ(bus.read(lsr), 0x61);
  EXPECT_EQ(bus.read(data), 'o');
  EXPECT_TRUE(irq.read());
  EXPECT_EQ(bus.read(data), 'k');
  EXPECT_FALSE(irq.read());
  EXPECT_EQ(bus.read(lsr), 0x60);
  EXPECT_EQ(bus.read(data), 0);
}

TEST_F(UartTest, InputComesAtTheRateOfALineThatIsSetUp) {
  constexpr double character_ns = 10 * 1e9 / 9600;
  bus.write(lcr, 0x03);
  bus.write(ier, 1);
  for (const char byte : {'o', 'k'}) {
    pass(character_ns - 10);
    EXPECT_FALSE(irq.read());
    pass(11);
    EXPECT_TRUE(irq.read());
    EXPECT_EQ(bus.read(data), byte);
  }
}

TEST_F(UartTest, EmptyTransmitterInterruptsUntilIirNamesIt) {
  bus.write(ier, 3);
  EXPECT_EQ(bus.read(iir), 0x04) << "received data comes first";
  bus.write(ier, 2);
  EXPECT_TRUE(irq.read());
  EXPECT_EQ(bus.read(iir), 0x02);
  EXPECT_FALSE(irq.read());
  EXPECT_EQ(bus.read(iir), 0x01);
  bus.write(data, 'x');
  EXPECT_TRUE(irq.read());
}

TEST_F(UartTest, LoopbackReturnsBytesAndModemLinesAndOverruns) {
  EXPECT_EQ(bus.read(msr), 0xB0);
  bus.write(mcr, 0x1A);
  EXPECT_EQ(bus.read(msr), 0x90);
  bus.write(fcr, 1);
  bus.write(ier, 4);
  for (unsigned byte = 0; byte < 17; ++byte) bus.write(data, byte);
  EXPECT_EQ(bus.read(iir), 0xC6);
  EXPECT_EQ(bus.read(lsr), 0x63);
  for (unsigned byte = 0; byte < 16; ++byte) EXPECT_EQ(bus.read(data), byte);
  EXPECT_EQ(bus.read(lsr), 0x60);
  EXPECT_EQ(terminal.str(), "");
  bus.write(mcr, 0);
  EXPECT_EQ(bus.read(data), 'o');
}

TEST_F(UartTest, DebugAccessChangesNothing) {
  bus.write(ier, 2);
  bus.write(scr, 0xA5);
  EXPECT_THAT(bus.debug(0, 8, tlm::TLM_WRITE_COMMAND), ElementsAre());
  for (int twice = 0; twice < 2; ++twice) {
    EXPECT_THAT(bus.debug(0, 9), ElementsAre('o', 2, 2, 0, 0, 0x61, 0xB0, 0xA5, 0));
  }
  EXPECT_TRUE(irq.read());
  EXPECT_EQ(bus.debug(0xFE, 8).size(), 2);
}

TEST_F(UartTest, ResetDropsTheInterruptAndStartsTheInputAgain) {
  bus.read(data);
  bus.write(ier, 3);
  uart.reset();
  EXPECT_EQ(bus.read(data), 'o');
  EXPECT_FALSE(irq.read());
}

struct ClintTest : testing::Test {
  static constexpr std::uint32_t mtimecmp = 0x4000;
  static constexpr std::uint32_t mtime = 0xBFF8;

  ClintTest() {
    clint.timer_irq(timer);
    clint.software_irq(software);
  }

  void write_pair(std::uint32_t offset, std::uint64_t value) {
    bus.write(offset, value);
    bus.write(offset + 4, value >> 32U);
  }

  sc_signal<bool> timer{"timer"};
  sc_signal<bool> software{"software"};
  Clint clint{"clint"};
  Master bus{"bus", clint, 4};
};

TEST_F(ClintTest, CountsAtTenMegahertzWithoutEvents) {
  pass(1299);
  EXPECT_EQ(bus.read(mtime), 12);
  EXPECT_EQ(clint.mtime(sc_time(1, sc_core::SC_SEC)), 10'000'000);
  EXPECT_THAT(bus.debug(mtimecmp, 8), testing::Each(0xFF));
  EXPECT_FALSE(clint.timer_armed());
  EXPECT_FALSE(sc_core::sc_pending_activity());
}

TEST_F(ClintTest, TimerRisesExactlyAtItsCompareValue) {
  pass(250);
  write_pair(mtimecmp, 5);
  write_pair(mtimecmp, 10);
  EXPECT_TRUE(clint.timer_armed());
  pass(749);
  EXPECT_FALSE(timer.read());
  pass(1);
  EXPECT_TRUE(timer.read());
  EXPECT_FALSE(clint.timer_armed());
  bus.write(mtimecmp + 4, 0xFFFF'FFFF);
  EXPECT_FALSE(timer.read());
  EXPECT_FALSE(sc_core::sc_pending_activity());
}

TEST_F(ClintTest, WrittenTimeCarriesAndWraps) {
  pass(700);
  write_pair(mtime, 0xFFFF'FFFF);
  pass(100);
  EXPECT_THAT(bus.debug(mtime + 3, 3), ElementsAre(0, 1, 0));
  write_pair(mtime, -2ULL);
  pass(100);
  EXPECT_TRUE(timer.read());
  pass(100);
  EXPECT_FALSE(timer.read());
}

TEST_F(ClintTest, ResetClearsBothInterruptsAndTheTime) {
  pass(500);
  bus.write(0, 0xFF);
  write_pair(mtimecmp, 0);
  EXPECT_EQ(bus.read(0), 1);
  EXPECT_TRUE(software.read() && timer.read());
  clint.reset();
  EXPECT_EQ(bus.read(mtime), 0);
  EXPECT_FALSE(software.read() || timer.read());
}

TEST_F(ClintTest, RefusesAllButWholeRegisters) {
  for (const std::size_t size : {1, 2, 8}) {
    Bytes ones(size, 1);
    EXPECT_EQ(bus.access(tlm::TLM_WRITE_COMMAND, 0, ones), tlm::TLM_BURST_ERROR_RESPONSE);
  }
  Bytes word(4, 1);
  EXPECT_EQ(bus.access(tlm::TLM_WRITE_COMMAND, 2, word), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(bus.access(tlm::TLM_READ_COMMAND, 0x10000, word), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_FALSE(software.read());
}

struct PlicTest : testing::Test {
  static constexpr std::uint32_t pending = 0x1000;
  static constexpr std::uint32_t enable = 0x2000;
  static constexpr std::uint32_t threshold = 0x20'0000;
  static constexpr std::uint32_t claim = 0x20'0004;

  PlicTest() {
    plic.sources(lines);
    plic.irq(irq);
  }

  void set_line(unsigned id, bool high) {
    settle();
    lines[id].write(high);
    settle();
  }

  void turn_on(unsigned id, std::uint32_t priority = 1) {
    bus.write(4 * id, priority);
    const std::uint32_t word = enable + id / 32 * 4;
    bus.write(word, bus.read(word) | 1U << id % 32);
  }

  sc_core::sc_vector<sc_signal<bool>> lines{"lines", 64};
  sc_signal<bool> irq{"irq"};
  Plic plic{"plic"};
  Master bus{"bus", plic, 4};
};

TEST_F(PlicTest, DeliversASourceEnabledAfterItFired) {
  set_line(40, true);
  set_line(40, false);
  EXPECT_FALSE(irq.read());
  EXPECT_EQ(bus.read(pending + 4), 1U << 8U);
  turn_on(40);
  EXPECT_TRUE(irq.read());
  EXPECT_EQ(bus.read(claim), 40);
  bus.write(claim, 40);
  EXPECT_FALSE(irq.read());
}

TEST_F(PlicTest, DeliversAgainWhenCompletedWhileTheLineIsHigh) {
  turn_on(1, 5);
  set_line(1, true);
  EXPECT_EQ(bus.read(claim), 1);
  EXPECT_FALSE(irq.read());
  EXPECT_THAT(plic.state(1), testing::FieldsAre(true, false, true, true, 5));
  EXPECT_EQ(bus.read(claim), 0);
  bus.write(claim, 1);
  EXPECT_TRUE(irq.read());
}

TEST_F(PlicTest, IgnoresCompletionOfADisabledOrUnknownSource) {
  turn_on(1);
  set_line(1, true);
  bus.read(claim);
  bus.write(claim, 65);
  bus.write(enable, 0);
  bus.write(claim, 1);
  EXPECT_TRUE(plic.state(1).claimed);
}

TEST_F(PlicTest, ClaimsByPriorityThenIdAndNeverPriorityZero) {
  for (const auto& [id, priority] : {std::pair{2, 0}, {3, 1}, {63, 0xFF}, {9, 7}, {0, 7}}) {
    turn_on(id, priority);
    set_line(id, true);
  }
  for (const unsigned id : {9, 63, 3, 0}) EXPECT_EQ(bus.read(claim), id);
  EXPECT_EQ(bus.read(pending), 1U << 2U);
}

TEST_F(PlicTest, ThresholdMasksTheInterruptButNotAClaim) {
  turn_on(4, 3);
  set_line(4, true);
  bus.write(threshold, 2);
  EXPECT_TRUE(irq.read());
  bus.write(threshold, 3);
  EXPECT_FALSE(irq.read());
  EXPECT_EQ(plic.threshold(), 3);
  EXPECT_EQ(bus.read(claim), 4);
}

TEST_F(PlicTest, DebugReadDoesNotClaim) {
  turn_on(7);
  set_line(7, true);
  EXPECT_THAT(bus.debug(threshold, 8), ElementsAre(0, 0, 0, 0, 7, 0, 0, 0));
  EXPECT_EQ(bus.read(claim), 7);
}

TEST_F(PlicTest, OtherContextsAndSourcesReadZero) {
  for (const std::uint32_t offset : {0x0, 0x100, 0x1000, 0x2008, 0x2080, 0x20'1000, 0x5F'FFFC}) {
    bus.write(offset, 0xFFFF'FFFF);
    EXPECT_EQ(bus.read(offset), 0) << offset;
  }
}

TEST_F(PlicTest, ResetKeepsOnlyLinesThatStayHigh) {
  set_line(1, true);
  set_line(2, true);
  pass(10);
  plic.reset();
  set_line(1, false);
  EXPECT_EQ(bus.read(pending), 1U << 2U);
}

TEST(FinisherTest, TellsPassFailureAndReset) {
  using Request = Finisher::Request;
  using enum Request::Kind;
  std::vector<Request> requests;
  Finisher finisher("finisher", [&](const Request& request) { requests.push_back(request); });
  Master bus("bus", finisher, 4);
  for (const std::uint32_t value : {0x5555, 0x7'3333, 0x3333, 0x100'3333, 0x1234, 0x7777}) {
    bus.write(0, value);
  }
  bus.write(4, 0x5555);
  EXPECT_THAT(requests, ElementsAre(Request{passed}, Request{failed, 7}, Request{failed, 0},
                                    Request{failed, 256}, Request{reset}));
}

TEST(RegisterNames, AreEmptyBetweenRegisters) {
  EXPECT_EQ(Uart::register_name(5), "LSR");
  EXPECT_EQ(Uart::register_name(8), "");
  EXPECT_EQ(Clint::register_name(0xBFFC), "MTIME_HI");
  EXPECT_EQ(Clint::register_name(4), "");
  EXPECT_EQ(Plic::register_name(40), "PRIORITY[10]");
  EXPECT_EQ(Plic::register_name(0x2004), "ENABLE[1]");
  EXPECT_EQ(Plic::register_name(0x20'0004), "CLAIM");
  EXPECT_EQ(Plic::register_name(0x20'0008), "");
}

}  // namespace
}  // namespace pqvp
