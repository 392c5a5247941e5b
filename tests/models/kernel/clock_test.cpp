#include "models/kernel/clock.hpp"

#include <gtest/gtest.h>

namespace pqvp {
namespace {

using sc_core::SC_PS;
using sc_core::sc_time;

constexpr std::uint64_t megahertz = 1'000'000;

sc_time picoseconds(std::uint64_t count) { return sc_time::from_value(count); }

TEST(Clock, APeriodIsNotRoundedToWholeNanoseconds) {
  // 7,370 / 300 MHz is 24.5666... us; a period of 3 ns would give 22.11, and of 3,333 ps 24.564.
  EXPECT_EQ(Clock(300 * megahertz).edge(Cycles{7370}), sc_time(24'566'666, SC_PS));
}

TEST(Clock, DoesNotDriftOverABillionEdges) {
  const Cycles billion{1'000'000'000};
  EXPECT_EQ(Clock(300 * megahertz).edge(billion), picoseconds(3'333'333'333'333));
  EXPECT_EQ(Clock(250 * megahertz).edge(billion), picoseconds(4'000'000'000'000));
  // A prime frequency, for which edge number times ticks in a second overflows 64 bits.
  const Clock prime(999'999'937);
  EXPECT_EQ(prime.edge(Cycles{999'999'937}), sc_time(1, sc_core::SC_SEC));
  EXPECT_EQ(prime.edge(billion), picoseconds(1'000'000'063'000));
}

TEST(Clock, FindsTheCycleOfAnyTimeAsADivisionDoes) {
  for (const std::uint64_t period : {1UL, 2UL, 4000UL, 4096UL, 1'000'000'000'000UL}) {
    const Clock clock(1'000'000'000'000 / period);
    for (std::uint64_t time = 1; time < std::uint64_t{1} << 61U; time = (time * 3) + 1) {
      const std::uint64_t edge = time / period * period;
      for (const std::uint64_t at : {time, edge, edge + period - 1}) {
        EXPECT_EQ(clock.cycle_at(picoseconds(at)), Cycles{static_cast<std::int64_t>(at / period)});
      }
    }
  }
}

TEST(Clock, ConvertsTimeBackToTheCycleOfEachEdge) {
  const sc_time tick = picoseconds(1);
  for (const std::uint64_t hertz : {32'768UL, 250 * megahertz, 300 * megahertz, 999'999'937UL}) {
    const Clock clock(hertz);
    for (const std::int64_t first : {1, 1'000'000'000}) {
      for (Cycles cycle{first}; cycle < Cycles{first + 100}; cycle += one_cycle) {
        const sc_time edge = clock.edge(cycle);
        EXPECT_EQ(clock.cycle_at(edge - tick), cycle - one_cycle);
        EXPECT_EQ(clock.cycle_at(edge), cycle);
        EXPECT_EQ(clock.cycle_from(edge - tick), cycle);
        EXPECT_EQ(clock.cycle_from(edge), cycle);
        EXPECT_EQ(clock.cycle_from(edge + tick), cycle + one_cycle);
      }
    }
  }
}

TEST(Clock, PlacesTheEdgesOfAnotherClock) {
  const Clock core(300 * megahertz);
  const Clock bus(100 * megahertz);
  for (std::int64_t k = 0; k < 7371; ++k) {
    ASSERT_EQ(bus.cycle_at(core, Cycles{k}), Cycles{k / 3});
    ASSERT_EQ(core.cycle_at(bus, Cycles{k}), Cycles{k * 3});
    ASSERT_EQ(core.cycle_at(core, Cycles{k}), Cycles{k});
  }
}

TEST(Clock, CountsTheWaitFromNow) {
  const Clock clock(100 * megahertz);
  sc_core::sc_start(13, sc_core::SC_NS);
  EXPECT_EQ(clock.until(Cycles{5}), sc_time(37, sc_core::SC_NS));
}

}  // namespace
}  // namespace pqvp
