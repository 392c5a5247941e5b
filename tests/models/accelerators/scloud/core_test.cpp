// The Scloud+ core's time, errors and recovery, at every fidelity.

#include <cmath>
#include <map>
#include <valarray>

#include "models/kernel/random.hpp"
#include "tests/models/accelerators/scloud/user.hpp"
#include "tests/support/full.hpp"

namespace pqvp::test {
namespace {

constexpr std::array operations{PQVP_SCLOUD_PKE_KEYGEN,  PQVP_SCLOUD_PKE_ENCRYPT,
                                PQVP_SCLOUD_PKE_DECRYPT, PQVP_SCLOUD_KEYGEN,
                                PQVP_SCLOUD_ENCAPS,      PQVP_SCLOUD_DECAPS};

/// Any bytes will do for a key or a ciphertext, and these reach codes that no key generation gives.
ScloudInputs draw_inputs(const ScloudLevel& level, pqvp_scloud_operation operation,
                         Random& random) {
  const pqvp_job job = pqvp_scloud_job(&level, operation, {});
  const auto draw = [&](std::size_t stream) {
    Bytes bytes(job.in[stream].bytes);
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random.between(0, 255));
    return bytes;
  };
  return {draw(0), draw(1), draw(2)};
}

struct Expected {
  Bytes result;
  std::int64_t sampler_steps = 0;
};

/// What the software computes, laid out as the driver's header says.
Expected software(const ScloudLevel& level, pqvp_scloud_operation operation,
                  const ScloudInputs& in) {
  Bytes pk(level.pk_bytes);
  Bytes sk(operation == PQVP_SCLOUD_KEYGEN ? level.sk_bytes : level.pke_sk_bytes);
  Bytes ct(level.ct_bytes);
  Bytes secret(level.message_bytes);
  const std::uint8_t* seed = in.seed.data();
  pqvp_scloud_steps steps{};
  switch (operation) {
    case PQVP_SCLOUD_PKE_KEYGEN:
      pqvp_scloud_pke_keygen(&level, pk.data(), sk.data(), seed, &steps);
      return {sk + pk, steps.used};
    case PQVP_SCLOUD_PKE_ENCRYPT:
      pqvp_scloud_pke_encrypt(&level, ct.data(), in.key.data(), seed, seed + secret.size(), &steps);
      return {ct, steps.used};
    case PQVP_SCLOUD_PKE_DECRYPT:
      pqvp_scloud_pke_decrypt(&level, secret.data(), in.key.data(), in.ciphertext.data());
      return {secret};
    case PQVP_SCLOUD_KEYGEN:
      pqvp_scloud_keygen(&level, pk.data(), sk.data(), seed, seed + PQVP_SCLOUD_SEED_BYTES, &steps);
      return {sk, steps.used};
    case PQVP_SCLOUD_ENCAPS:
      pqvp_scloud_encaps(&level, ct.data(), secret.data(), in.key.data(), seed, &steps);
      return {secret + ct, steps.used};
    case PQVP_SCLOUD_DECAPS:
      break;
  }
  pqvp_scloud_decaps(&level, secret.data(), in.key.data(), in.ciphertext.data(), &steps);
  return {secret, steps.used};
}

/// Runs a drawn job and checks its result. Gives the sampler's steps.
std::int64_t expect_right(const Session& session, const ScloudLevel& level,
                          pqvp_scloud_operation operation, Random& random) {
  const ScloudUser user(session, level);
  const ScloudInputs inputs = draw_inputs(level, operation, random);
  const Expected expected = software(level, operation, inputs);
  EXPECT_EQ(user.run(operation, inputs), expected.result) << user.where(operation);
  return expected.sampler_steps;
}

/// By level, then by operation.
using Table = std::array<std::array<std::int64_t, operations.size()>, 3>;

class ScloudTime : public ScloudLevelTest {
 protected:
  struct Record {
    std::vector<JobCycles> jobs;
    std::vector<decltype(JobTotals::counts)> counts;  ///< up to and including each job
    std::array<LinkTraffic, stream_count> traffic;
  };

  /// Every operation and a zeroize, at each fidelity.
  static void compare_with_rtl(const RigConfig& config, std::uint32_t multipliers, int rounds = 1) {
    std::map<Fidelity, Record> records;
    Rigs rigs;
    rigs.add_each_fidelity(config, scloud_core(multipliers), [&](const Session& session) {
      Record& record = records[session.fidelity()];
      Random random(config.bus.burst, "scloud");
      std::int64_t steps = 0;
      for (int round = 0; round < rounds; ++round) {
        for (const auto operation : operations) {
          steps += expect_right(session, level(), operation, random);
          record.jobs.push_back(session.cycles());
          record.counts.push_back(session.placed.module->totals().counts);
          EXPECT_EQ(record.counts.back()[scloud::sampler_steps], steps) << session.at();
        }
        // The RTL asserts that its RAMs are zero at the end.
        EXPECT_EQ(pqvp_zeroize(session.driver), PQVP_OK);
        record.jobs.push_back(session.cycles());
      }
      for (std::size_t s = 0; s < stream_count; ++s) {
        record.traffic[s] = session.placed.module->traffic(s);
      }
    });
    rigs.run();

    const Record& rtl = records[Fidelity::rtl];
    EXPECT_EQ(records[Fidelity::at].jobs, rtl.jobs);
    EXPECT_EQ(records[Fidelity::lt].jobs == rtl.jobs, config.traffic.load == 0);
    for (const Fidelity fidelity : {Fidelity::lt, Fidelity::at}) {
      EXPECT_EQ(records[fidelity].traffic, rtl.traffic) << name_of(fidelity);
      EXPECT_EQ(records[fidelity].counts, rtl.counts) << name_of(fidelity);
    }
  }

  /// A slow bus in another clock domain, which stalls the core in mid-field.
  static RigConfig loaded() {
    RigConfig config{.bus_hertz = 170'000'000, .core_hertz = 300'000'000};
    config.bus.burst = 5;
    config.memory.latency = 9;
    config.traffic = {.load = 0.4, .burst = 16};
    return config;
  }
};

TEST_P(ScloudTime, ModelsMatchRtlToTheCycleOnAnIdleBus) { compare_with_rtl({}, 1); }

TEST_P(ScloudTime, AtMatchesRtlToTheCycleUnderLoad) { compare_with_rtl(loaded(), 1); }

TEST_P(ScloudTime, ExhaustiveMatchOnManySeeds) {
  PQVP_ONLY_IN_FULL_RUNS();
  compare_with_rtl({}, 1, 10);
}

TEST_P(ScloudTime, ExhaustiveMatchWithTwoMultipliersOnAnIdleBus) {
  PQVP_ONLY_IN_FULL_RUNS();
  compare_with_rtl({}, 2, 3);
}

TEST_P(ScloudTime, ExhaustiveMatchWithTwoMultipliersUnderLoad) {
  PQVP_ONLY_IN_FULL_RUNS();
  compare_with_rtl(loaded(), 2);
}

// The tables of docs/designs/scloud.md. Only the sampler's steps depend on the data.
TEST_P(ScloudTime, CyclesAreThoseOfThePage) {
  static constexpr Table loads{{{5, 912, 1812, 10, 907, 2726},
                                {5, 1405, 2260, 10, 1400, 3666},
                                {5, 2357, 4919, 10, 2352, 7276}}};
  static constexpr Table outputs{{{1508, 1214, 4, 1520, 1218, 4},
                                  {2296, 1366, 5, 2308, 1371, 5},
                                  {3891, 3381, 6, 3903, 3387, 6}}};
  static constexpr Table fixed{{{5715, 5792, 379, 6017, 6405, 6482},
                                {13123, 13237, 416, 13589, 14162, 14112},
                                {40059, 40631, 1165, 41197, 42912, 42939}}};
  static constexpr Table saved{{{}, {}, {19880, 20164, 280, 19880, 20164, 20444}}};
  Rigs rigs;
  for (const std::uint32_t multipliers : {1, 2}) {
    rigs.add({}, Fidelity::lt, scloud_core(multipliers), [multipliers](const Session& session) {
      Random random(multipliers, "scloud");
      for (std::size_t i = 0; i < operations.size(); ++i) {
        const std::int64_t steps = expect_right(session, level(), operations[i], random);
        const std::size_t row = GetParam();
        const std::array expected{
            Cycles{loads[row][i]},
            Cycles{fixed[row][i] + steps - ((multipliers - 1) * saved[row][i])},
            Cycles{outputs[row][i]}};
        EXPECT_EQ(session.cycles(),
                  (JobCycles{session.cycles().busy, expected, session.cycles().drain}))
            << "operation " << operations[i] << " with " << multipliers << " multipliers";
      }
    });
  }
  rigs.run();
}

INSTANTIATE_TEST_SUITE_P(Level, ScloudTime, testing::Values(0, 1, 2), ScloudLevelTest::name);

/// Table 6 of Tian et al., "Fast Scloud+". Decryption is their formula with the 153 cycles a
/// group of their text, where the table has 379, 479 and 1176.
constexpr Table published{{{6602, 6707, 382, 6902, 7286, 7370},
                           {14468, 14604, 419, 14932, 15493, 15483},
                           {41730, 42349, 1176, 42866, 44623, 44682}}};

void compare_with_paper(std::size_t level_index) {
  constexpr int seeds = 100;
  const ScloudLevel& level = pqvp_scloud_levels[level_index];
  Rigs rigs;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    rigs.add({}, Fidelity::lt, scloud_core(), [&, i](const Session& session) {
      const ScloudUser user(session, level);
      Random random(i, "scloud seeds");
      std::valarray<double> compute(seeds);
      for (double& cycles : compute) {
        std::ignore = user.run(operations[i], draw_inputs(level, operations[i], random));
        cycles = static_cast<double>(session.cycles().of(Phase::compute).count());
      }
      const double mean = compute.sum() / seeds;
      const auto paper = static_cast<double>(published[level_index][i]);
      const double tolerance = operations[i] == PQVP_SCLOUD_PKE_DECRYPT ? 0.03 : 0.01;
      EXPECT_NEAR(mean, paper, paper * tolerance) << user.where(operations[i]);

      const std::valarray<double> squares = (compute - mean) * (compute - mean);
      const Cycles busy = session.placed.module->totals().cycles.busy;
      fmt::print("{}: compute {:.1f}, sd {:.1f}, {} to {}; busy {:.0f}\n",
                 user.where(operations[i]), mean, std::sqrt(squares.sum() / (seeds - 1)),
                 compute.min(), compute.max(), static_cast<double>(busy.count()) / seeds);
    });
  }
  rigs.run();
}

TEST(ScloudPaper, TheMeanOfAHundredSeedsMatchesAtLevel128) { compare_with_paper(0); }

TEST(ScloudPaper, ExhaustiveTheMeanMatchesAtLevel192) {
  PQVP_ONLY_IN_FULL_RUNS();
  compare_with_paper(1);
}

TEST(ScloudPaper, ExhaustiveTheMeanMatchesAtLevel256) {
  PQVP_ONLY_IN_FULL_RUNS();
  compare_with_paper(2);
}

TEST(ScloudCore, RefusesCommandsAndLengthsAndThenWorks) {
  std::map<Fidelity, std::vector<JobCycles>> cycles;
  Rigs rigs;
  rigs.add_each_fidelity({}, scloud_core(), [&](const Session& session) {
    Random random(1, "scloud");
    const auto expect_error = [&](const pqvp_job& job, pqvp_status error) {
      EXPECT_EQ(pqvp_run(session.driver, &job), error) << job.command << ' ' << session.at();
      EXPECT_EQ(session.load(job.out.address, 16), Bytes(16, ScloudUser::untouched));
      cycles[session.fidelity()].push_back(session.cycles());
    };
    for (const ScloudLevel& level : pqvp_scloud_levels) {
      const ScloudUser user(session, level);
      for (const auto operation : operations) {
        const pqvp_job good = user.place(operation, draw_inputs(level, operation, random));
        for (const std::uint32_t command :
             {good.command & 0xFFU, good.command & 0xFF00U, good.command | 7U, good.command | 8U,
              good.command | 0x400U, good.command | (1U << 31U)}) {
          pqvp_job job = good;
          job.command = command;
          expect_error(job, PQVP_ERROR_COMMAND);
        }
        for (std::size_t s = 0; s < stream_count; ++s) {
          pqvp_job job = good;
          std::uint32_t& bytes = s == output_stream ? job.out.bytes : job.in[s].bytes;
          bytes = bytes == 0 ? 8 : bytes - 1;
          expect_error(job, PQVP_ERROR_LENGTH);
        }
      }
      expect_right(session, level, PQVP_SCLOUD_PKE_DECRYPT, random);
    }
  });
  rigs.run();
  EXPECT_EQ(cycles[Fidelity::lt], cycles[Fidelity::rtl]);
  EXPECT_EQ(cycles[Fidelity::at], cycles[Fidelity::rtl]);
}

TEST(ScloudCore, TheResultMayReplaceTheKey) {
  Rigs rigs;
  rigs.add_each_fidelity({}, scloud_core(), [](const Session& session) {
    const ScloudLevel& level = pqvp_scloud_levels[0];
    Random random(1, "scloud");
    const ScloudInputs inputs = draw_inputs(level, PQVP_SCLOUD_ENCAPS, random);
    pqvp_job job = ScloudUser(session, level).place(PQVP_SCLOUD_ENCAPS, inputs);
    job.out.address = job.in[0].address;
    EXPECT_EQ(pqvp_run(session.driver, &job), PQVP_OK);
    EXPECT_EQ(session.load(job.out.address, job.out.bytes),
              software(level, PQVP_SCLOUD_ENCAPS, inputs).result)
        << session.at();
  });
  rigs.run();
}

// A larger level leaves more in the RAMs and registers than a smaller one overwrites.
TEST(ScloudCore, RtlChangesLevelFromJobToJob) {
  Rigs rigs;
  rigs.add({}, Fidelity::rtl, scloud_core(), [](const Session& session) {
    Random random(1, "scloud");
    expect_right(session, pqvp_scloud_levels[2], PQVP_SCLOUD_DECAPS, random);
    expect_right(session, pqvp_scloud_levels[1], PQVP_SCLOUD_ENCAPS, random);
    for (const auto operation : operations) {
      expect_right(session, pqvp_scloud_levels[0], operation, random);
    }
  });
  rigs.run();
}

TEST(ScloudCore, RtlIsRightFromAnyPowerUpStateAndAfterAResetInMidJob) {
  constexpr std::uint32_t seeds = 20;
  Rigs rigs;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    RigConfig config;
    config.accelerator.block.rtl_seed = seed;
    rigs.add(config, Fidelity::rtl, scloud_core(), [seed](const Session& session) {
      const ScloudLevel& level = pqvp_scloud_levels[0];
      const auto operation = operations[seed % operations.size()];
      const ScloudUser user(session, level);
      Random random(seed, "scloud");
      const ScloudInputs inputs = draw_inputs(level, operation, random);
      const Bytes expected = software(level, operation, inputs).result;
      EXPECT_EQ(user.run(operation, inputs), expected) << "seed " << seed;
      const JobCycles whole = session.cycles();

      const pqvp_job job = user.place(operation, draw_inputs(level, operation, random));
      pqvp_start(session.driver, &job);
      session.native.idle(session.placed.clock.edge(whole.busy) * ((seed + 0.5) / (seeds + 1)));
      EXPECT_EQ(pqvp_poll(session.driver), PQVP_BUSY);
      pqvp_reset(session.driver);
      EXPECT_EQ(user.run(operation, inputs), expected) << "seed " << seed;
      EXPECT_EQ(session.cycles(), whole);
    });
  }
  rigs.run();
}

}  // namespace
}  // namespace pqvp::test
