// The shell as software sees it: registers, interrupt, reset, zeroize and time.

#include <gmock/gmock.h>

#include <map>

#include "models/accelerators/shell/register_map.h"
#include "tests/models/accelerators/mixer.hpp"

namespace pqvp::test {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;

constexpr MixerBuild build = mixer_builds[1];
constexpr std::uint32_t registers = 0x4000'0000;
constexpr std::uint32_t busy = PQVP_MASK(STATUS, BUSY);
constexpr std::uint32_t done = PQVP_MASK(STATUS, DONE);
constexpr std::uint32_t rejected = PQVP_MASK(STATUS, REJECTED);

void at_each_fidelity(const Rigs::Program& program, const RigConfig& config = build.config()) {
  Rigs rigs;
  rigs.add_each_fidelity(config, build.factory(), program);
  rigs.run();
}

MixerJob long_job(bool continues = false) {
  Random random(1, "shell");
  return MixerJob::make(build.shape, {2, 3, continues}, std::vector<int>(20, 8), random);
}

void expect_right(const Session& session, const MixerJob& job) {
  const pqvp_job request = job.place(session);
  EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK) << session.at();
  EXPECT_EQ(session.load(request.out.address, request.out.bytes), job.expected) << session.at();
}

bool irq_after_a_while(const Session& session, const sc_time& time) {
  session.native.idle(time);
  session.native.synchronise();
  return session.native.irq.read();
}

TEST(Registers, DescribeTheCoreAndThePlatform) {
  RigConfig config = build.config();
  config.bus.burst = 5;
  config.bus.outstanding = 3;
  at_each_fidelity(
      [](const Session& session) {
        EXPECT_EQ(session.native.read_register(PQVP_REG(ID)), 0x0001'FFFF) << session.at();
        EXPECT_EQ(session.native.read_register(PQVP_REG(CAPS)), 0x0708) << session.at();
        EXPECT_EQ(session.native.read_register(PQVP_REG(DMA)), 0x0204) << session.at();
      },
      config);
}

TEST(Registers, AnswerDrawnAccessesAsTheRtlDoes) {
  std::map<Fidelity, std::vector<std::uint64_t>> logs;
  at_each_fidelity([&](const Session& session) {
    Random random(1, "registers");
    auto& log = logs[session.fidelity()];
    for (int i = 0; i < 4000; ++i) {
      const auto offset = random.between(0, sizeof(pqvp_shell_t) + 11);
      Bytes data(random.between(1, 4));
      for (auto& byte : data) byte = random.between(0, 255);
      const bool write = random.between(0, 1) == 0 && offset != PQVP_REG(CTRL);
      const auto command = write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
      log.push_back(session.native.access(command, registers + offset, data));
      log.insert(log.end(), data.begin(), data.end());
      log.push_back(session.native.now().value());
    }
  });
  EXPECT_EQ(logs[Fidelity::lt], logs[Fidelity::rtl]);
  EXPECT_EQ(logs[Fidelity::at], logs[Fidelity::rtl]);
}

TEST(Registers, AHoleGivesAnErrorResponse) {
  at_each_fidelity([](const Session& session) {
    Bytes word(4);
    for (const auto command : {tlm::TLM_READ_COMMAND, tlm::TLM_WRITE_COMMAND}) {
      EXPECT_EQ(session.native.access(command, registers + sizeof(pqvp_shell_t), word),
                tlm::TLM_ADDRESS_ERROR_RESPONSE)
          << session.at();
    }
  });
}

TEST(Registers, DebugTransportReadsInMidJobAndChangesNothing) {
  at_each_fidelity([](const Session& session) {
    const MixerJob job = long_job();
    expect_right(session, job);
    const JobCycles undisturbed = session.cycles();

    const pqvp_job request = job.place(session);
    pqvp_start(session.driver, &request);
    session.native.synchronise();
    const sc_time before = session.native.now();
    EXPECT_EQ(session.load(registers + PQVP_REG(STATUS), 4), (Bytes{busy, 0, 0, 0}))
        << session.at();
    Bytes reset{PQVP_MASK(CTRL, RESET)};
    EXPECT_EQ(session.native.debug(tlm::TLM_WRITE_COMMAND, registers + PQVP_REG(CTRL), reset), 0);
    EXPECT_EQ(session.native.debug(tlm::TLM_READ_COMMAND, registers + 0x800, reset), 0);
    EXPECT_EQ(session.native.now(), before);
    EXPECT_EQ(pqvp_wait(session.driver), PQVP_OK);
    EXPECT_EQ(session.cycles(), undisturbed) << session.at();
  });
}

TEST(Registers, WritesDuringAJobAreRejectedAndDoNoHarm) {
  at_each_fidelity([](const Session& session) {
    const MixerJob job = long_job();
    for (const std::uint32_t offset :
         {PQVP_REG(CTRL), PQVP_REG(COMMAND), PQVP_REG(DMA), PQVP_STREAM_REG(3, ADDRESS)}) {
      const pqvp_job request = job.place(session);
      session.store(request.out.address, Bytes(request.out.bytes));
      pqvp_start(session.driver, &request);
      session.native.write_register(offset, 1);
      EXPECT_EQ(session.native.read_register(PQVP_REG(STATUS)), busy | rejected) << session.at();
      EXPECT_EQ(session.native.read_register(PQVP_REG(BUSY_CYCLES)), 0) << session.at();
      EXPECT_EQ(pqvp_wait(session.driver), PQVP_OK);
      EXPECT_EQ(session.load(request.out.address, request.out.bytes), job.expected) << session.at();
      session.native.write_register(PQVP_REG(STATUS), rejected);
      EXPECT_EQ(session.native.read_register(PQVP_REG(STATUS)), 0) << session.at();
    }
  });
}

TEST(Interrupt, IsALevelThatFollowsDoneAndItsEnable) {
  at_each_fidelity([](const Session& session) {
    const sc_time moment(100, SC_NS);
    const sc_time whole_job(20'000, SC_NS);
    const pqvp_job request = long_job().place(session);
    pqvp_start(session.driver, &request);
    EXPECT_FALSE(irq_after_a_while(session, moment)) << session.at();
    session.native.write_register(PQVP_REG(IRQ_ENABLE), 0);
    EXPECT_FALSE(irq_after_a_while(session, whole_job)) << session.at();
    EXPECT_EQ(session.native.read_register(PQVP_REG(STATUS)), done) << session.at();
    session.native.write_register(PQVP_REG(IRQ_ENABLE), 1);
    EXPECT_TRUE(irq_after_a_while(session, moment)) << session.at();
    EXPECT_TRUE(irq_after_a_while(session, whole_job)) << session.at();
    session.native.write_register(PQVP_REG(STATUS), done);
    EXPECT_FALSE(irq_after_a_while(session, moment)) << session.at();
  });
}

TEST(SoftReset, AtAnyMomentLeavesAQuietDeviceThatWorks) {
  RigConfig config = build.config();
  config.memory.latency = 30;
  config.core_hertz = 333'000'000;
  at_each_fidelity(
      [](const Session& session) {
        for (int wait_ns = 0; wait_ns < 5000; wait_ns += 37) {
          const pqvp_job request = long_job().place(session);
          pqvp_start(session.driver, &request);
          session.native.idle(sc_time(wait_ns, SC_NS));
          pqvp_reset(session.driver);

          const Bytes untouched(request.out.bytes, 0xEE);
          session.store(request.out.address, untouched);
          EXPECT_FALSE(irq_after_a_while(session, sc_time(6000, SC_NS))) << session.at();
          EXPECT_EQ(session.native.read_register(PQVP_REG(STATUS)), 0) << session.at();
          EXPECT_EQ(session.cycles(), JobCycles{}) << session.at();
          EXPECT_EQ(session.load(request.out.address, request.out.bytes), untouched)
              << session.at();
          expect_right(session, long_job(true));
        }
      },
      config);
}

TEST(Zeroize, DropsTheCoresStateInTheSameTimeAndIsNoJob) {
  std::map<Fidelity, JobCycles> cycles;
  at_each_fidelity([&](const Session& session) {
    expect_right(session, long_job());
    const MasterTraffic before = session.placed.module->traffic();
    EXPECT_EQ(pqvp_zeroize(session.driver), PQVP_OK) << session.at();
    cycles[session.fidelity()] = session.cycles();
    EXPECT_EQ(session.placed.module->traffic().read, before.read) << session.at();
    EXPECT_EQ(session.native.read_register(PQVP_REG(JOBS)), 1) << session.at();
    expect_right(session, long_job(true));
  });
  EXPECT_GE(cycles[Fidelity::rtl].busy, Cycles{build.fifo / 8}) << "too short to wipe the FIFOs";
  EXPECT_EQ(cycles[Fidelity::lt], cycles[Fidelity::rtl]);
  EXPECT_EQ(cycles[Fidelity::at], cycles[Fidelity::rtl]);
}

TEST(Time, ACoreClockWithNoWholePeriodIsNotRounded) {
  RigConfig config = mixer_builds[2].config();
  config.core_hertz = 300'000'000;
  config.bus_hertz = 100'000'000;
  Rigs rigs;
  rigs.add_each_fidelity(config, mixer_builds[2].factory(), [](const Session& session) {
    std::vector<int> groups(100, 8);
    groups.insert(groups.end(), {1, 1, 1, 1, 1, 2});
    Random random(1, "time");
    const auto job = MixerJob::make(mixer_builds[2].shape, {.run = 2, .gap = 7}, groups, random);
    const pqvp_job request = job.place(session);
    pqvp_start(session.driver, &request);
    const sc_time started = session.native.now();
    session.native.wait_for_interrupt();
    const double took_ns = (session.native.now() - started).to_seconds() * 1e9;
    EXPECT_EQ(pqvp_poll(session.driver), PQVP_OK);

    const JobCycles cycles = session.cycles();
    ASSERT_EQ(cycles.core(), Cycles{7370});
    const double stalls_ns = static_cast<double>((cycles.busy - cycles.core()).count()) / 0.3;
    // A period of 3 ns would give 22,110 ns. The margin is the bus's registers on the way back.
    EXPECT_NEAR(took_ns - stalls_ns, 24'570, 40) << session.at();
  });
  rigs.run();
}

TEST(Driver, RefusesMisuseWithoutTouchingTheDevice) {
  Rigs rigs;
  rigs.add(build.config(), Fidelity::at, build.factory(), [](const Session& session) {
    pqvp_accelerator* const driver = session.driver;
    pqvp_job request = long_job().place(session);
    EXPECT_EQ(pqvp_wait(driver), PQVP_NO_JOB);
    EXPECT_EQ(pqvp_start(driver, nullptr), PQVP_BAD_ARGUMENT);
    EXPECT_EQ(pqvp_configure_dma(driver, 0, 1), PQVP_BAD_ARGUMENT);
    EXPECT_EQ(pqvp_configure_dma(driver, 257, 1), PQVP_BAD_ARGUMENT);
    EXPECT_EQ(pqvp_configure_dma(driver, 256, 65), PQVP_BAD_ARGUMENT);
    const pqvp_job too_long{.out = {ram_base, 1U << 24U}};
    EXPECT_EQ(pqvp_start(driver, &too_long), PQVP_BAD_ARGUMENT);

    EXPECT_EQ(pqvp_start(driver, &request), PQVP_OK);
    EXPECT_EQ(pqvp_start(driver, &request), PQVP_BUSY);
    EXPECT_EQ(pqvp_zeroize(driver), PQVP_BUSY);
    EXPECT_EQ(pqvp_poll(driver), PQVP_BUSY);
    EXPECT_EQ(pqvp_wait(driver), PQVP_OK);
    EXPECT_EQ(session.native.read_register(PQVP_REG(STATUS)), 0);

    pqvp_accelerator other;
    pqvp_io nothing = session.native.io(false);
    nothing.read = [](void*, std::uint32_t) { return 0U; };
    EXPECT_EQ(pqvp_open(&other, &nothing), PQVP_UNKNOWN_DEVICE);
  });
  rigs.run();
}

}  // namespace
}  // namespace pqvp::test
