// The expected cycles follow by hand from the table and the rules in docs/reference/bus.md.

#include "tests/models/interconnect/bench.hpp"

namespace pqvp {
namespace {

using testing::ElementsAre;

/// The whole, the waits for others, for itself and for memory, the beats, and the transit.
std::vector<std::int64_t> parts(const BurstTimes& times) {
  return {times.whole.count(),       times.grant_wait.count(), times.own_wait.count(),
          times.memory_wait.count(), times.beats.count(),      times.transit.count()};
}

TEST(BurstTimes, OnAnIdleBusABurstWaitsOnlyForMemory) {
  MasterTimes times;
  Bench bench;
  bench.add_ram(7);
  TestMaster& master = bench.add_master({.times = &times});
  master.queue(read(ram, 128, cycles(10)));
  master.queue(write(ram, Bytes(32), cycles(100)));
  bench.run();
  EXPECT_THAT(parts(times.reads), ElementsAre(16 + 7 + 2, 0, 0, 7, 16, 2));
  EXPECT_THAT(parts(times.writes), ElementsAre(4 + 7 + 2, 0, 0, 7, 4, 2));
}

TEST(BurstTimes, AMastersOwnBurstsAndLimitAreNoContention) {
  std::array<MasterTimes, 2> times;
  std::deque<Bench> benches;
  for (const std::uint32_t outstanding : {1U, 2U}) {
    Bench& bench = benches.emplace_back(BusConfig{.outstanding = outstanding});
    bench.add_ram(20);
    TestMaster& master = bench.add_master({.times = &times.at(outstanding - 1)});
    master.queue(read(ram, 64));
    master.queue(read(ram, 64));
  }
  sc_core::sc_start();
  // The second is valid in cycle 1. The first ends in 30, and frees the channel in 8.
  EXPECT_THAT(parts(times[0].reads), ElementsAre(60 + 29, 0, 29, 40, 16, 4));
  EXPECT_THAT(parts(times[1].reads), ElementsAre(60 + 7, 0, 7, 40, 16, 4));
}

TEST(BurstTimes, ARequestWaitsForTheBeatsOfAnotherMastersBurst) {
  MasterTimes first;
  MasterTimes second;
  Bench bench;
  bench.add_ram(2);
  TestMaster& winner = bench.add_master({.times = &first});
  TestMaster& loser = bench.add_master({.times = &second});
  winner.queue(read(ram, 64));
  loser.queue(read(ram, 32));
  winner.queue(write(ram, Bytes(128), cycles(100)));
  loser.queue(write(ram, Bytes(8), cycles(105)));
  bench.run();
  EXPECT_THAT(parts(first.reads), ElementsAre(12, 0, 0, 2, 8, 2));
  EXPECT_THAT(parts(second.reads), ElementsAre(8 + 8, 8, 0, 2, 4, 2));
  EXPECT_THAT(parts(second.writes), ElementsAre(11 + 5, 11, 0, 2, 1, 2));
}

TEST(BurstTimes, AResponseBehindAnotherMastersIsContentionAndNotMemory) {
  constexpr std::uint64_t far = 0x9000'0000;
  MasterTimes times;
  Bench bench;
  bench.add_ram(2);
  bench.add_memory({"far", far, 4096}, {.size = 4096, .latency = 10});
  bench.add_master().queue(read(far, 64));                              // beats in 12 to 19
  bench.add_master({.times = &times}).queue(read(ram, 8, cycles(10)));  // could have 14
  bench.run();
  EXPECT_THAT(parts(times.reads), ElementsAre(6 + 5, 6, 0, 2, 1, 2));
}

TEST(BurstTimes, ARowHitThatFindsTheDataBusTakenWaitsForTheMemory) {
  MasterTimes times;
  Bench bench;
  bench.add_memory({"ram", ram, 4096}, {.size = 4096, .latency = 0, .rows = {.banks = 2}});
  bench.add_master().queue(read(ram, 64, cycles(100)));  // has the data bus from 108 to 115
  TestMaster& master = bench.add_master({.times = &times});
  master.queue(read(ram + 2048, 8));               // opens the other bank's row
  master.queue(read(ram + 2048, 8, cycles(108)));  // arrives in 109
  bench.run();
  EXPECT_THAT(parts(times.reads), ElementsAre(14 + 14, 0, 0, 11 + 7 + 4, 2, 4));
}

TEST(BurstTimes, AMasterThatIsLateWithItsDataWaitsForItself) {
  MasterTimes times;
  Bench bench;
  bench.add_ram(2);
  TestMaster& master = bench.add_master({.times = &times});
  master.queue(read(ram, 8)).hold = cycles(20);
  bench.write_address->announce(cycles(300), ram, 8);
  master.queue(write(ram, Bytes(64), cycles(320)));  // with no gaps its last beat were in 307
  bench.run();
  EXPECT_THAT(parts(times.reads), ElementsAre(19 + 5, 0, 19, 2, 1, 2));
  EXPECT_THAT(parts(times.writes), ElementsAre(13 + 12, 0, 13, 2, 8, 2));
}

}  // namespace
}  // namespace pqvp
