#include "models/peripherals/traffic.hpp"

#include "tests/models/interconnect/bench.hpp"

namespace pqvp {
namespace {

/// A bus with background traffic in the second page of its RAM.
struct LoadedBench : Bench {
  explicit LoadedBench(const Traffic::Config& config, std::uint64_t seed = 1,
                       std::uint32_t latency = 2)
      : scope(unique("scope"), config, clock, seed) {
    add_ram(latency);
    connect(scope.traffic.read_socket, bus.add_master("r", {.outstanding = config.outstanding}));
    connect(scope.traffic.write_socket, bus.add_master("w", {.outstanding = config.outstanding}));
  }

  [[nodiscard]] MasterTraffic moved() const { return scope.traffic.traffic(); }

  /// The random sequence follows the module's own name, which is thus the same on every bench.
  struct Scope : sc_core::sc_module {
    Scope(const sc_core::sc_module_name& name, const Traffic::Config& config,
          const Clock& bus_clock, std::uint64_t seed)
        : sc_module(name), traffic("traffic", config, bus_clock, 8, ram + 0x1000, seed) {}
    Traffic traffic;
  } scope;
};

TEST(Traffic, TakesItsShareOfBothChannels) {
  constexpr double duration = 200'000;
  std::deque<LoadedBench> benches;
  const std::vector<Traffic::Config> configs{{.load = 0},
                                             {.load = 0.1, .burst = 1},
                                             {.load = 0.3, .burst = 5},
                                             {.load = 0.7},
                                             {.load = 0.7, .fidelity = Fidelity::lt},
                                             {.load = 1}};
  for (const auto& config : configs) benches.emplace_back(config, 1, 100);
  sc_core::sc_spawn([&] {
    sc_core::wait(cycles(duration));
    sc_core::sc_pause();
  });
  sc_core::sc_start();
  for (std::size_t i = 0; i < configs.size(); ++i) {
    // Four standard deviations of the Poisson count.
    const double beats = configs[i].load * duration;
    const double tolerance = 4 * std::sqrt(beats * configs[i].burst);
    for (const LinkTraffic& moved : {benches[i].moved().read, benches[i].moved().written}) {
      EXPECT_NEAR(static_cast<double>(moved.beats), beats, tolerance) << i;
      EXPECT_EQ(moved.bytes, moved.beats * 8);
      EXPECT_EQ(moved.beats, moved.bursts * configs[i].burst);
    }
  }
}

TEST(Traffic, DelaysAnotherMasterRepeatablyForASeed) {
  std::deque<LoadedBench> benches;
  std::vector<TestMaster*> masters;
  for (const std::uint64_t seed : {7, 7, 8}) {
    masters.push_back(&benches.emplace_back(Traffic::Config{.load = 0.5}, seed).add_master());
    for (int i = 0; i < 100; ++i) masters.back()->queue(read(ram, 64, cycles(100 * i)));
  }
  sc_core::sc_start(cycles(11'000));
  EXPECT_EQ(cycles_of(*masters[0], &Access::responded), cycles_of(*masters[1], &Access::responded));
  EXPECT_NE(cycles_of(*masters[0], &Access::responded), cycles_of(*masters[2], &Access::responded));
  EXPECT_EQ(benches[0].moved().written, benches[1].moved().written);
}

TEST(Traffic, WritesOnlyToItsScratchPage) {
  LoadedBench bench({.load = 0.9, .burst = 7});
  TestMaster& master = bench.add_master();
  Access pages = write(ram, Bytes(0x3000, 0xFF));
  sc_core::sc_spawn([&] { master.debug(pages); });
  sc_core::sc_start(cycles(10'000));
  pages.command = tlm::TLM_READ_COMMAND;
  master.debug(pages);
  const auto untouched = [&](std::size_t page) {
    return std::ranges::count(std::span(pages.data).subspan(page * 0x1000, 0x1000), 0xFF);
  };
  EXPECT_EQ(untouched(0), 0x1000);
  EXPECT_LT(untouched(1), 0x100);
  EXPECT_EQ(untouched(2), 0x1000);
}

}  // namespace
}  // namespace pqvp
