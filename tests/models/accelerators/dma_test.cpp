// What the shell's DMA does with awkward and wrong descriptors, at every fidelity.

#include "models/accelerators/shell/register_map.h"
#include "tests/models/accelerators/mixer.hpp"

namespace pqvp::test {
namespace {

class Dma : public testing::TestWithParam<MixerBuild> {
 protected:
  static void at_each_fidelity(const Rigs::Program& program) {
    Rigs rigs;
    rigs.add_each_fidelity(GetParam().config(), GetParam().factory(), program);
    rigs.run();
  }

  static MixerJob long_job(bool continues = false) {
    Random random(1, "dma");
    return MixerJob::make(GetParam().shape, {.run = 2, .continues = continues},
                          std::vector<int>(40, 8), random);
  }

  /// The failed job raises the interrupt, counts as none, and leaves nothing behind. Good jobs
  /// come first, so that LT has a timing that it could wrongly reuse.
  static void expect_error(const std::function<void(pqvp_job&, const Session&)>& spoil,
                           pqvp_status error) {
    at_each_fidelity([&](const Session& session) {
      pqvp_job request = long_job().place(session);
      for (int warm = 0; warm < 2; ++warm) pqvp_run(session.driver, &request);
      spoil(request, session);
      EXPECT_EQ(pqvp_run(session.driver, &request), error) << session.at();
      EXPECT_EQ(session.native.read_register(PQVP_REG(JOBS)), 2) << session.at();

      const MixerJob next = long_job(true);
      request = next.place(session);
      EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK) << session.at();
      EXPECT_EQ(session.load(request.out.address, request.out.bytes), next.expected)
          << session.at();
      EXPECT_EQ(session.placed.module->totals().jobs, 3) << session.at();
    });
  }

  static constexpr std::uint32_t ram_end = ram_base + (1U << 20U);
};

TEST_P(Dma, A16BitStoreChangesOnlyItsTwoBytes) {
  at_each_fidelity([](const Session& session) {
    Bytes expected(48, 0xFF);
    session.store(ram_base, expected);
    const pqvp_job request{.out = {ram_base + 6, 2}};
    EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK);
    expected[6] = 0;
    expected[7] = 1;
    EXPECT_EQ(session.load(ram_base, expected.size()), expected) << session.at();
    EXPECT_EQ(session.placed.module->traffic().written, (LinkTraffic{2, 1, 1})) << session.at();
  });
}

TEST_P(Dma, BuffersMayEndOnTheLastByteOfMemory) {
  at_each_fidelity([](const Session& session) {
    const MixerJob job = long_job();
    const auto ending = [](const Bytes& bytes) { return ram_end - bytes.size(); };
    for (const pqvp_job& request :
         {job.place(session, ending(job.data)),
          job.place(session, ram_base, ram_base + 0x1'0000, ending(job.expected))}) {
      EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK) << session.at();
      EXPECT_EQ(session.load(request.out.address, request.out.bytes), job.expected) << session.at();
    }
  });
}

TEST_P(Dma, AnUnmappedInputIsABusReadError) {
  expect_error([](pqvp_job& job, auto&) { job.in[1].address = unmapped; }, PQVP_ERROR_BUS_READ);
}

TEST_P(Dma, AnInputThatRunsOffTheMemoryIsABusReadError) {
  expect_error([](pqvp_job& job, auto&) { job.in[0].address = ram_end - 301; },
               PQVP_ERROR_BUS_READ);
}

TEST_P(Dma, AnOutputThatWrapsPastTheTopOfTheAddressSpaceIsABusWriteError) {
  expect_error([](pqvp_job& job, auto&) { job.out.address = 0xFFFF'FFFD; }, PQVP_ERROR_BUS_WRITE);
}

TEST_P(Dma, AnErrorInTheLastWriteIsNotLost) {
  expect_error([](pqvp_job& job, auto&) { job.out.address = ram_end + 1 - job.out.bytes; },
               PQVP_ERROR_BUS_WRITE);
}

TEST_P(Dma, AShortInputIsALengthError) {
  expect_error([](pqvp_job& job, auto&) { job.in[0].bytes /= 2; }, PQVP_ERROR_LENGTH);
}

TEST_P(Dma, ALongInputIsALengthError) {
  expect_error([](pqvp_job& job, auto&) { job.in[0].bytes += 2000; }, PQVP_ERROR_LENGTH);
}

TEST_P(Dma, AShortOutputIsALengthError) {
  expect_error([](pqvp_job& job, auto&) { job.out.bytes /= 2; }, PQVP_ERROR_LENGTH);
}

TEST_P(Dma, ALongOutputIsALengthError) {
  expect_error([](pqvp_job& job, auto&) { job.out.bytes += 100; }, PQVP_ERROR_LENGTH);
}

TEST_P(Dma, BytesForAStreamThatTheCoreLacksAreALengthError) {
  expect_error([](pqvp_job& job, auto&) { job.in[2] = {ram_base, 8}; }, PQVP_ERROR_LENGTH);
}

TEST_P(Dma, TheCoresOwnErrorReachesTheStatus) {
  expect_error(
      [](pqvp_job& job, const Session& session) {
        session.store(job.in[1].address + (20 * GetParam().shape.header_bytes), {0xFF});
      },
      PQVP_ERROR_OPERAND);
}

INSTANTIATE_TEST_SUITE_P(BusWidth, Dma, testing::ValuesIn(mixer_builds),
                         [](const auto& test) { return std::to_string(test.param.bus_width); });

TEST(DmaBursts, SplitAtThe4KiBBoundary) {
  const MixerBuild& build = mixer_builds[2];
  RigConfig config = build.config();
  config.bus.burst = 13;  // 208 bytes, so five bursts would do without the boundary
  Rigs rigs;
  rigs.add_each_fidelity(config, build.factory(), [&](const Session& session) {
    Random random(1, "boundary");
    const auto job = MixerJob::make(build.shape, {}, std::vector<int>(124, 7), random);
    ASSERT_EQ(job.data.size(), 992);
    const pqvp_job request = job.place(session, 0x8000'0F00);
    EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK);
    EXPECT_EQ(session.load(request.out.address, request.out.bytes), job.expected) << session.at();
    // 208 and 48 bytes below the boundary; 208, 208, 208 and 112 above.
    EXPECT_EQ(session.placed.module->traffic(0), (LinkTraffic{992, 6, 62})) << session.at();
  });
  rigs.run();
}

}  // namespace
}  // namespace pqvp::test
