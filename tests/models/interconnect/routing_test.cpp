#include "models/kernel/input_error.hpp"
#include "tests/models/interconnect/bench.hpp"

namespace pqvp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class BusWidth : public testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Bits, BusWidth, testing::Values(32, 64, 128),
                         testing::PrintToStringParamName());

TEST_P(BusWidth, ANarrowStoreChangesOnlyItsBytes) {
  Bench bench({.width = GetParam()});
  bench.add_ram();
  TestMaster& master = bench.add_master();
  Bytes expected(32, 0xFF);
  expected[6] = 0x34;
  expected[7] = 0x12;

  Access by_enables = write(0, Bytes(16));
  by_enables.data[6] = 0x34;
  by_enables.data[7] = 0x12;
  by_enables.enables = Bytes(16);
  by_enables.enables[6] = by_enables.enables[7] = TLM_BYTE_ENABLED;
  const auto sequence = [&](Access store, std::uint64_t base) {
    store.address += base;
    return std::vector{write(base, Bytes(32, 0xFF)), store, read(base, 32, cycles(100))};
  };
  const std::vector stores{write(6, {0x34, 0x12}), by_enables};

  for (std::size_t i = 0; i < stores.size(); ++i) {
    for (Access access : sequence(stores[i], ram + 0x100 * i)) {
      access.start += cycles(200) * static_cast<double>(i);
      master.queue(access);
    }
  }
  bench.run();
  EXPECT_EQ(master.accesses[2].data, expected);
  EXPECT_EQ(master.accesses[5].data, expected);

  for (const Access& store : stores) {
    Access last;
    for (const Access& access : sequence(store, ram + 0x1000)) last = master.blocking(access);
    EXPECT_EQ(last.data, expected);
  }
}

TEST(BusRouting, ShortByteEnablesRepeatAndMaskReadsToo) {
  Bench bench;
  bench.add_ram();
  TestMaster& master = bench.add_master();
  bench.run();
  master.blocking(write(ram, {1, 2, 3, 4, 5}));
  Access masked = read(ram, 5);
  masked.data = Bytes(5, 9);
  masked.enables = {TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
  EXPECT_THAT(master.blocking(masked).data, ElementsAre(1, 9, 3, 9, 5));
}

TEST(BusRouting, ARamLargerThanItsWindowDoesNotShadowItsNeighbour) {
  Bench bench;
  bench.add_memory({"large", ram, 0x1000}, {.size = 0x4000});
  bench.add_memory({"above", ram + 0x2000, 0x1000}, {.size = 0x1000});
  TestMaster& master = bench.add_master();
  bench.run();
  master.blocking(write(ram + 0xFFF, {0x11}));
  master.blocking(write(ram + 0x2FFF, {0x22}));

  for (const auto& [base, value] : {std::pair{ram, 0x11}, std::pair{ram + 0x2000, 0x22}}) {
    tlm::tlm_dmi dmi;
    ASSERT_TRUE(master.direct(base + 0xFFF, dmi));
    EXPECT_EQ(dmi.get_start_address(), base);
    EXPECT_EQ(dmi.get_end_address(), base + 0xFFF);
    EXPECT_EQ(dmi.get_dmi_ptr()[0xFFF], value);
    EXPECT_THAT(master.blocking(read(base + 0xFFF, 1)).data, ElementsAre(value));
  }
  tlm::tlm_dmi hole;
  EXPECT_FALSE(master.direct(ram + 0x1800, hole));
  EXPECT_EQ(hole.get_start_address(), ram + 0x1000);
  EXPECT_EQ(hole.get_end_address(), ram + 0x1FFF);
}

TEST(BusRouting, AMemoryWithoutDmiRefusesItAndHoldsTheSameData) {
  Bench bench;
  bench.add_memory({"large", ram, 0x1000}, {.size = 0x4000, .dmi = false});
  TestMaster& master = bench.add_master();
  bench.run();
  tlm::tlm_dmi dmi;
  EXPECT_FALSE(master.direct(ram, dmi));
  EXPECT_EQ(dmi.get_end_address(), ram + 0xFFF);
  master.blocking(write(ram + 0xFFF, {0x11}));
  EXPECT_THAT(master.blocking(read(ram + 0xFFF, 1)).data, ElementsAre(0x11));
}

TEST(BusRouting, AnInvalidationReachesEveryMasterInBusAddresses) {
  Bench bench;
  TestTarget& target = bench.add_target({"target", 0x2000, 0x1000});
  const std::vector masters{&bench.add_master(), &bench.add_master()};
  bench.run();
  target.socket->invalidate_direct_mem_ptr(0x10, 0x1F);
  target.socket->invalidate_direct_mem_ptr(0x1000, 0x1FFF);
  target.socket->invalidate_direct_mem_ptr(0, UINT64_MAX);
  for (const TestMaster* master : masters) {
    EXPECT_THAT(master->invalidated, ElementsAre(Pair(0x2010, 0x201F), Pair(0x2000, 0x2FFF)));
  }
}

TEST(BusRouting, AnAccessThatNoSingleWindowHoldsIsAnAddressError) {
  Bench bench;
  bench.add_memory({"low", ram, 0x1000}, {.size = 0x2000});
  bench.add_memory({"high", ram + 0x1000, 0x1000}, {.size = 0x800});
  TestMaster& master = bench.add_master();
  // Unmapped, into a window, across two, past a short memory, past the map, and past 32 bits.
  for (const std::uint64_t address : {std::uint64_t{0}, ram - 1, ram + 0xFFD, ram + 0x17FD,
                                      ram + 0x2000, ram + (std::uint64_t{1} << 32U), UINT64_MAX}) {
    master.queue(read(address, 4));
    master.queue(write(address, {1, 2, 3, 4}));
  }
  const std::deque<Access> bad = master.accesses;
  const Access& good = master.queue(read(ram + 0xFFC, 4, cycles(100)));
  bench.run();
  for (std::size_t i = 0; i < bad.size(); ++i) {
    EXPECT_EQ(master.accesses[i].status, tlm::TLM_ADDRESS_ERROR_RESPONSE) << i;
    EXPECT_EQ(master.blocking(bad[i]).status, tlm::TLM_ADDRESS_ERROR_RESPONSE) << i;
  }
  EXPECT_EQ(good.status, tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(good.data, Bytes(4));
}

TEST(BusRouting, DebugTransportTakesNoTimeAndStopsAtTheWindowsEnd) {
  Bench bench;
  bench.add_memory({"large", ram, 0x1000}, {.size = 0x4000, .latency = 50});
  TestMaster& master = bench.add_master();
  const Access& timed = master.queue(read(ram + 0xFFE, 2, cycles(10)));
  sc_core::sc_spawn([&] {
    sc_core::wait(cycles(10));
    const auto delta = sc_core::sc_delta_count();
    Access store = write(ram + 0xFFE, {1, 2, 3, 4});
    Access load = read(ram + 0xFFD, 4);
    Access hole = read(0, 4);
    EXPECT_EQ(master.debug(store), 2U);
    EXPECT_EQ(master.debug(load), 3U);
    EXPECT_EQ(master.debug(hole), 0U);
    EXPECT_THAT(load.data, ElementsAre(0, 1, 2, 0));
    EXPECT_EQ(sc_core::sc_delta_count(), delta);
  });
  bench.run();
  EXPECT_THAT(timed.data, ElementsAre(1, 2));
  EXPECT_EQ(timed.responded, cycles(10 + 50 + 2));
}

TEST(BusRouting, WindowsThatOverlapByOneByteAreRefusedByName) {
  Bench bench;
  bench.add_target({"first", 0x1000, 0x1000});
  for (const Window& window : {Window{"second", 0x1FFF, 0x10}, Window{"second", 0xFF1, 0x10},
                               Window{"second", 0, 0x4000}}) {
    EXPECT_THAT([&] { bench.bus.add_target(window); },
                testing::ThrowsMessage<InputError>(AllOf(HasSubstr("first"), HasSubstr("second"))));
  }
  EXPECT_THROW(bench.bus.add_target({"beyond", 0xFFFF'F001, 0x1000}), InputError);
  EXPECT_NO_THROW(bench.add_target({"above", 0x2000, 0x10}));
  EXPECT_NO_THROW(bench.add_target({"below", 0xFF0, 0x10}));
  EXPECT_NO_THROW(bench.add_target({"top", 0xFFFF'F000, 0x1000}));
}

}  // namespace
}  // namespace pqvp
