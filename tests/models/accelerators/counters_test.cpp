// A core's own counters, as registers and as results.

#include <gmock/gmock.h>

#include "models/accelerators/shell/register_map.h"
#include "tests/models/accelerators/mixer.hpp"

namespace pqvp::test {
namespace {

using Counts = std::array<std::uint32_t, max_core_counters>;
using testing::FieldsAre;

constexpr MixerBuild counting = mixer_builds[1];

/// With a slow memory, so that the core stalls.
void at_each_fidelity(const MixerBuild& build, const Rigs::Program& program) {
  RigConfig config = build.config();
  config.memory.latency = 30;
  Rigs rigs;
  rigs.add_each_fidelity(config, build.factory(), program);
  rigs.run();
}

Counts registers_of(const Session& session) {
  Counts counts{};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] = session.native.read_register(PQVP_COUNTER_REG(i));
  }
  return counts;
}

/// 100 headers of 8 groups. The core ignores a header's `high_bits`, but counts them.
pqvp_job place_job(const Session& session, std::uint8_t high_bits,
                   const MixerBuild& build = counting) {
  Random random(1, "counters");
  MixerJob job = MixerJob::make(build.shape, {.run = 2}, std::vector<int>(100, 8), random);
  for (std::uint8_t& byte : job.headers) byte |= high_bits;
  return job.place(session);
}

void run_job(const Session& session, std::uint8_t high_bits, const MixerBuild& build = counting) {
  const pqvp_job request = place_job(session, high_bits, build);
  EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK) << session.at();
}

// The jobs take the same steps, so LT reuses the timing of an earlier one for the last.
TEST(CoreCounters, ShowTheLastJobAndAreSummedInResults) {
  at_each_fidelity(counting, [](const Session& session) {
    EXPECT_EQ(registers_of(session), Counts{}) << session.at();
    for (const std::uint8_t high_bits : {0, 16, 240}) {
      run_job(session, high_bits);
      EXPECT_GT(session.cycles().busy, session.cycles().core() + Cycles{100}) << session.at();
      EXPECT_EQ(registers_of(session), (Counts{100, 800, 100U * (7 + high_bits)})) << session.at();
    }
    session.native.synchronise();
    Statistics results;
    session.placed.module->totals().report(results, session.placed.module->core().counters);
    EXPECT_THAT(std::vector(results.end() - 3, results.end()),
                testing::ElementsAre(
                    FieldsAre("headers.taken", Value{std::int64_t{300}}, "words", "Headers taken."),
                    FieldsAre("groups", Value{std::int64_t{2400}}, "groups", "Groups run."),
                    FieldsAre("headers.sum", Value{std::int64_t{27'700}}, "", testing::_)))
        << session.at();
  });
}

TEST(CoreCounters, AreZeroWhileBusyAndAfterAResetOrAZeroize) {
  at_each_fidelity(counting, [](const Session& session) {
    run_job(session, 0);
    const pqvp_job request = place_job(session, 0);
    pqvp_start(session.driver, &request);
    session.native.idle(sc_core::sc_time(2, sc_core::SC_US));
    EXPECT_EQ(registers_of(session), Counts{}) << session.at();
    EXPECT_EQ(pqvp_poll(session.driver), PQVP_BUSY) << session.at();
    pqvp_reset(session.driver);
    EXPECT_EQ(registers_of(session), Counts{}) << session.at();

    run_job(session, 0);
    pqvp_reset(session.driver);
    EXPECT_EQ(registers_of(session), Counts{}) << session.at();

    run_job(session, 0);
    EXPECT_EQ(pqvp_zeroize(session.driver), PQVP_OK);
    EXPECT_EQ(registers_of(session), Counts{}) << session.at();

    pqvp_job too_long = place_job(session, 0);
    too_long.out.bytes += 2;
    EXPECT_NE(pqvp_run(session.driver, &too_long), PQVP_OK);
    session.native.synchronise();
    EXPECT_EQ(session.placed.module->totals().counts[0], 300)
        << "three jobs ended well " << session.at();
  });
}

TEST(CoreCounters, ReadAsZeroInACoreThatHasNone) {
  at_each_fidelity(mixer_builds[0], [](const Session& session) {
    run_job(session, 0, mixer_builds[0]);
    EXPECT_EQ(registers_of(session), Counts{}) << session.at();
  });
}

TEST(CoreCounters, MoreThanTheShellHoldsAreRefused) {
  struct Greedy final : Mixer {
    Greedy() : Mixer(counting.shape) {}
    [[nodiscard]] CoreDescription describe() const override {
      CoreDescription core = Mixer::describe();
      core.counters.resize(33);
      return core;
    }
  };
  Rigs rigs;
  EXPECT_THAT(
      [&] {
        rigs.add(counting.config(), Fidelity::lt, [] { return std::make_unique<Greedy>(); }, {});
      },
      testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("33 counters")));
}

}  // namespace
}  // namespace pqvp::test
