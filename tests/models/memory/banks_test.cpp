// The expected cycles follow by hand from the rules in banks.hpp and bus.hpp. With a latency of 2,
// a read that is valid in r and finds its bank free is answered in r + 4 + 3 on a hit, and in r + 4
// + 10 on a miss.

#include "models/interconnect/loose_port.hpp"
#include "tests/models/interconnect/bench.hpp"

namespace pqvp {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t row_size = 256;
constexpr std::uint64_t row(std::uint64_t index) { return ram + (index * row_size); }

struct BankedBench : Bench {
  explicit BankedBench(std::uint32_t banks = 2) {
    add_memory({"ram", ram, 0x10000},
               {.size = 0x10000, .latency = 2, .rows = {banks, row_size, 3, 10}});
  }
};

TEST(Banks, EachBankKeepsItsLastRowOpen) {
  BankedBench bench;
  TestMaster& master = bench.add_master();
  int start = 0;
  for (const auto address : {row(0), row(1) - 8, row(1), row(0), row(2), row(1), row(0)}) {
    master.queue(read(address, 8, cycles(start)));
    start += 100;
  }
  bench.run();
  EXPECT_THAT(cycles_of(master, &Access::responded), ElementsAre(14, 107, 214, 307, 414, 507, 614));
}

TEST(Banks, RowChangesOverlapOnlyInDifferentBanks) {
  BankedBench one(1);
  BankedBench four(4);
  TestMaster& in_one = one.add_master();
  TestMaster& in_four = four.add_master();
  for (TestMaster* master : {&in_one, &in_four}) {
    for (int i = 0; i < 4; ++i) master->queue(read(row(i), 32));
  }
  one.run();
  EXPECT_THAT(cycles_of(in_one, &Access::responded), ElementsAre(14, 25, 36, 47));  // 7 + 4 beats
  EXPECT_THAT(cycles_of(in_four, &Access::responded), ElementsAre(14, 18, 22, 26));
}

TEST(Banks, AHitIsNotAnsweredBeforeAnEarlierMiss) {
  BankedBench bench;
  TestMaster& first = bench.add_master();
  TestMaster& second = bench.add_master();
  second.queue(read(row(0), 8));
  first.queue(read(row(1), 8, cycles(100)));
  second.queue(read(row(0), 8, cycles(101)));
  bench.run();
  EXPECT_THAT(cycles_of(first, &Access::responded), ElementsAre(114));
  EXPECT_THAT(cycles_of(second, &Access::responded), ElementsAre(14, 115));
}

TEST(Banks, ABurstOverTwoRowsWaitsUntilItsBeatsCanFollowWithoutAGap) {
  BankedBench bench;
  TestMaster& master = bench.add_master();
  master.queue(read(row(0), 8));
  // Two beats of a hit hide two of the seven cycles that the other bank needs, and eight hide all.
  master.queue(read(row(1) - 16, 32, cycles(100)));
  master.queue(read(row(2) - 64, 128, cycles(200)));
  bench.run();
  EXPECT_THAT(cycles_of(master, &Access::responded), ElementsAre(14, 112, 207));
}

TEST(Banks, AccessesAreServedAsTheyArriveAndInOneCycleTheReadFirst) {
  struct Case {
    int write_beats, write_arrives, read_answered, write_answered;
  };
  // The read arrives in 21. The memory hears of a long write well before it arrives.
  const std::vector<Case> cases{
      {1, 21, 34, 42}, {8, 21, 34, 42}, {8, 22, 34, 42}, {1, 20, 41, 33}, {8, 20, 48, 33}};
  std::deque<BankedBench> benches;
  std::vector<std::pair<const Access*, const Access*>> accesses;
  for (const Case& c : cases) {
    for (const bool reader_first : {true, false}) {
      BankedBench& bench = benches.emplace_back();
      TestMaster* reader = &bench.add_master();
      TestMaster* writer = &bench.add_master();
      if (!reader_first) std::swap(reader, writer);
      const Bytes data(std::size_t{8} * c.write_beats);
      accesses.emplace_back(
          &reader->queue(read(row(0), 8, cycles(20))),
          &writer->queue(write(row(2), data, cycles(c.write_arrives - c.write_beats))));
    }
  }
  sc_core::sc_start();
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    SCOPED_TRACE(i);
    benches[i].expect_drained();
    const Case& c = cases[i / 2];
    EXPECT_EQ(accesses[i].first->responded, cycles(c.read_answered));
    EXPECT_EQ(accesses[i].second->responded, cycles(c.write_answered));
  }
}

TEST(Banks, APlainBlockingAccessTakesTheTimeOfAHitAndLeavesTheRowsAlone) {
  BankedBench bench;
  TestMaster& master = bench.add_master();
  master.queue(read(row(0), 8));
  master.queue(read(row(0), 8, cycles(100)));
  sc_core::sc_start(cycles(50));
  EXPECT_EQ(master.blocking(read(row(2), 8, cycles(50))).responded, cycles(58));
  tlm::tlm_dmi dmi;
  ASSERT_TRUE(master.direct(row(2), dmi));
  EXPECT_EQ(dmi.get_read_latency(), cycles(8));
  bench.run();
  EXPECT_THAT(cycles_of(master, &Access::responded), ElementsAre(14, 107));
}

struct Loose : sc_core::sc_module {
  Loose(const sc_core::sc_module_name& name, Bench& bench)
      : sc_module(name), port("port", socket, master, bench.clock, 8) {
    socket.bind(bench.bus.add_master("loose", {}));
  }
  std::int64_t latency(std::uint64_t address, std::int64_t cycle) {
    Bytes data(8);
    return port.access(tlm::TLM_READ_COMMAND, address, data, Cycles{cycle}).latency.count();
  }

  InitiatorSocket socket{"socket"};
  LooseMaster master;
  LoosePort port;
};

TEST(Banks, EachLooseMasterHasThemToItself) {
  BankedBench bench;
  Loose one("one", bench);
  Loose other("other", bench);
  bench.run();
  EXPECT_EQ(one.latency(row(0), 1000), 15);
  EXPECT_EQ(other.latency(row(2), 0), 15);
  EXPECT_EQ(one.latency(row(0), 1100), 8);
  EXPECT_EQ(one.latency(row(2), 1200), 15);
  ++one.master.retractions;
  EXPECT_EQ(one.latency(row(2), 10), 8);
}

TEST(Banks, TheyCountHitsMissesAndWaits) {
  Banks banks({1, row_size, 3, 10}, 8);
  EXPECT_EQ(banks.serve({Cycles{0}, 0, 32}), Cycles{10});
  EXPECT_EQ(banks.serve({Cycles{4}, 32, 32}), Cycles{14});
  EXPECT_EQ(banks.serve({Cycles{4}, row_size, 8}), Cycles{25});
  const auto [hits, misses, waited] = banks.counts();
  EXPECT_THAT((std::array{hits, misses, waited.count()}), ElementsAre(1, 2, 7 + 11));
}

}  // namespace
}  // namespace pqvp
