#include <gtest/gtest.h>

#include "models/memory/memory.hpp"
#include "tests/models/memory/trace_player.hpp"

namespace pqvp {
namespace {

using enum TracePlayer::Trace;

struct Measured {
  const char* standard;
  TracePlayer::Trace trace;
  double gigabytes_a_second;
  double saturated_ns;
  double loaded_ns;
};

/// What DRAMSys 5.1 gives for the same traces; docs/reference/memory.md has its settings.
constexpr auto dramsys = std::to_array<Measured>({
    {"ddr4-1866", sequential, 11.951, 85.5, 26.0},
    {"ddr4-1866", random, 10.247, 99.4, 53.1},
    {"ddr4-1866", copy, 10.330, 98.9, 26.6},
    {"ddr4-1866", mix, 8.635, 118.2, 54.5},
    {"ddr4-2400", sequential, 13.048, 78.3, 24.6},
    {"ddr4-2400", random, 11.243, 90.5, 50.2},
    {"ddr4-2400", copy, 10.371, 98.6, 25.3},
    {"ddr4-2400", mix, 9.239, 110.6, 51.7},
    {"lpddr4-1600", sequential, 2.866, 356.6, 82.1},
    {"lpddr4-1600", random, 2.487, 410.9, 123.7},
    {"lpddr4-1600", copy, 2.745, 372.3, 86.8},
    {"lpddr4-1600", mix, 2.278, 448.5, 128.3},
    {"lpddr4-3200", sequential, 5.712, 179.0, 59.7},
    {"lpddr4-3200", random, 4.837, 211.2, 100.2},
    {"lpddr4-3200", copy, 5.250, 194.6, 59.8},
    {"lpddr4-3200", mix, 3.867, 264.0, 100.8},
});
constexpr double gap_ns = 80;

/// The bus is so fast that it adds nothing.
struct Played : sc_core::sc_module {
  Played(const sc_core::sc_module_name& name, const Measured& row, double gap)
      : sc_module(name),
        player("player", row.trace, gap),
        memory("memory", {.size = TracePlayer::span, .latency = 0, .standard = row.standard},
               Crossing(Clock(10'000'000'000)), widest_beat_bytes) {
    player.socket.bind(memory.read_socket);
    unused.bind(memory.write_socket);
  }

  TracePlayer player;
  Memory memory;
  tlm_utils::simple_initiator_socket<Played> unused;
};

TEST(DramStandards, BandwidthAndLatencyAreWithinATenthOfDramsys) {
  std::deque<Played> runs;
  for (const Measured& row : dramsys) {
    runs.emplace_back(sc_core::sc_gen_unique_name("run"), row, 0);
    runs.emplace_back(sc_core::sc_gen_unique_name("run"), row, gap_ns);
  }
  sc_core::sc_start();
  for (std::size_t i = 0; i < dramsys.size(); ++i) {
    const Measured& row = dramsys[i];
    const TracePlayer& saturated = runs[2 * i].player;
    const TracePlayer& loaded = runs[(2 * i) + 1].player;
    SCOPED_TRACE(i);
    ASSERT_TRUE(saturated.done() && loaded.done());
    EXPECT_NEAR(saturated.gigabytes_a_second() / row.gigabytes_a_second, 1, 0.1);
    EXPECT_NEAR(saturated.mean_latency_ns() / row.saturated_ns, 1, 0.1);
    EXPECT_NEAR(loaded.mean_latency_ns() / row.loaded_ns, 1, 0.1);
  }
}

}  // namespace
}  // namespace pqvp
