#include "models/accelerators/keccak/keccak.hpp"

#include "models/kernel/input_error.hpp"
#include "platforms/firmware/drivers/pqvp_keccak.h"
#include "tests/models/accelerators/keccak/agreement.hpp"
#include "tests/support/full.hpp"

namespace pqvp::test {
namespace {

constexpr std::array functions{PQVP_SHA3_256, PQVP_SHA3_512, PQVP_SHAKE128, PQVP_SHAKE256};

// Unaligned, and both cross a 4 KiB boundary.
constexpr std::uint32_t in_at = ram_base + 0xFC3;
constexpr std::uint32_t out_at = ram_base + 0x2FF5;

Rigs::CoreFactory engine(std::uint32_t rounds = 1) {
  return [rounds] { return std::make_unique<Keccak>(Keccak::Config{rounds}); };
}

/// Byte i is 7i + 1.
Bytes message(std::size_t size) {
  Bytes bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>((7 * i) + 1);
  return bytes;
}

Bytes hash(Recorder& user, pqvp_hash_function function, std::uint32_t in, std::uint32_t out) {
  user.session->store(in_at, message(in));
  user.session->store(out_at + out, {0xEE});
  EXPECT_EQ(user.run(pqvp_hash_job(function, {out_at, out}, {in_at, in})), PQVP_OK);
  EXPECT_EQ(user.session->load(out_at + out, 1), Bytes{0xEE}) << "a byte too many";
  return user.session->load(out_at, out);
}

Bytes software(pqvp_hash_function function, const Bytes& in, std::size_t out_bytes) {
  Bytes out(out_bytes);
  pqvp_hash(function, out.data(), out.size(), in.data(), in.size());
  return out;
}

std::uint32_t digest_bytes(pqvp_hash_function function) {
  return function == PQVP_SHA3_256 ? 32 : 64;
}

/// Every input length within 9 bytes of 0, 1 or 2 blocks, with SHAKE giving as much as it takes.
/// The outputs, end to end, have these SHA3-256 digests by Python's hashlib.
void hash_around_the_rates(Recorder& user) {
  constexpr std::array expected{"19b6521ed1cc0e778abb2f3caadcba4dad46e40d5f4e00b4f1a89ffaf69cf48e",
                                "9f689c297180f35fc0f177623d46b6f73851bd24cf66f0fab032fb2bf9e68679",
                                "1efc0a95673226c662b5fe5d3b76bfa05970e78a2ef8c9ed6d1da89d668c9003",
                                "d22a4094c2959ffe5628309a129f5b50fe86f369e6c98a2987b1b7517981c18e"};
  for (const auto function : functions) {
    const auto rate = static_cast<std::uint32_t>(pqvp_hash_rate(function));
    Bytes all;
    for (std::uint32_t in = 0; in < (2 * rate) + 10; ++in) {
      if ((in + 9) % rate > 18) continue;
      const Bytes out =
          hash(user, function, in, function >= PQVP_SHAKE128 ? in : digest_bytes(function));
      all.insert(all.end(), out.begin(), out.end());
    }
    EXPECT_EQ(hex(software(PQVP_SHA3_256, all, 32)), expected.at(function)) << user.session->at();
  }
}

TEST(Keccak, GivesTheKnownAnswersAroundEachRate) {
  expect_agreement({}, engine(), hash_around_the_rates);
}

TEST(Keccak, AtMatchesRtlUnderLoadAndAcrossClocks) {
  expect_agreement({.core_hertz = 390'000'000, .traffic = {.load = 0.5}}, engine(),
                   hash_around_the_rates);
}

TEST(Keccak, TakesTheCyclesOnItsPage) {
  expect_agreement({}, engine(), [](Recorder& user) {
    hash(user, PQVP_SHAKE128, 339, 500);
    EXPECT_EQ(user.cycles.back().phases, (std::array{Cycles{43}, Cycles{5 * 24}, Cycles{63}}));
  });
}

TEST(Keccak, AMessageAndItsOutputMayComeInParts) {
  expect_agreement({}, engine(), [](Recorder& user) {
    Random random(1, "parts");
    const auto words = [&] { return 8 * static_cast<std::uint32_t>(random.between(1, 25)); };
    for (std::uint32_t trial = 0; trial < 40; ++trial) {
      const auto function = functions.at(trial % 4);
      const bool shake = function >= PQVP_SHAKE128;
      const std::array in{words(), words(), trial / 4};
      const std::array out{shake ? words() - 8 : digest_bytes(function), words(), words() + trial};
      const Bytes whole = random_bytes(random, in[0] + in[1] + in[2]);
      user.session->store(in_at, whole);

      std::vector jobs{pqvp_absorb_job(function, {in_at, in[0]}, true),
                       pqvp_absorb_job(function, {in_at + in[0], in[1]}, false),
                       pqvp_finish_job(function, {out_at, out[0]}, {in_at + in[0] + in[1], in[2]})};
      if (shake) {
        jobs.push_back(pqvp_squeeze_job({out_at + out[0], out[1]}));
        jobs.push_back(pqvp_squeeze_job({out_at + out[0] + out[1], out[2]}));
      }
      for (const pqvp_job& job : jobs) EXPECT_EQ(user.run(job), PQVP_OK);
      const std::size_t total = shake ? out[0] + out[1] + out[2] : out[0];
      EXPECT_EQ(user.session->load(out_at, total), software(function, whole, total))
          << trial << ' ' << user.session->at();
    }
  });
}

/// The Keccak team's example: the zero state, permuted twice.
void permute_states(Recorder& user) {
  user.session->store(in_at, Bytes(200));
  EXPECT_EQ(user.run(pqvp_permute_job(out_at, in_at)), PQVP_OK);
  EXPECT_EQ(hex(user.session->load(out_at, 8)), "e7dde140798f25f1") << user.session->at();
  EXPECT_EQ(hex(user.session->load(out_at + 192, 8)), "49a2ec5c7bfff1ea");
  EXPECT_EQ(user.session->load(in_at, 200), Bytes(200));
  EXPECT_EQ(user.run(pqvp_permute_job(out_at, out_at)), PQVP_OK);
  EXPECT_EQ(hex(user.session->load(out_at, 8)), "3ccb6ef94d955c2d") << user.session->at();
  EXPECT_EQ(hex(user.session->load(out_at + 192, 8)), "5cbf8f6ad26cd020");
  EXPECT_EQ(user.cycles.back().phases, (std::array{Cycles{25}, Cycles{24}, Cycles{25}}));
  EXPECT_EQ(hash(user, PQVP_SHA3_256, 300, 32), software(PQVP_SHA3_256, message(300), 32));
}

TEST(Keccak, PermutesAStateInMemoryAndInPlace) { expect_agreement({}, engine(), permute_states); }

TEST(Keccak, PermutesUnderLoadAndAcrossClocks) {
  expect_agreement({.core_hertz = 390'000'000, .traffic = {.load = 0.5}}, engine(), permute_states);
}

TEST(Keccak, RefusesBadCommandsAndLengths) {
  expect_agreement({}, engine(), [](Recorder& user) {
    const auto status = [&](std::uint32_t command, std::uint32_t in, std::uint32_t out) {
      return user.run({.command = command, .in = {{in_at, in}}, .out = {out_at, out}});
    };
    for (const std::uint32_t command :
         {64U, 1U << 31U, 5U, 6U, 12U, 20U, 33U, 34U, 36U, 40U, 48U, 96U}) {
      EXPECT_EQ(status(command, 0, 8), PQVP_ERROR_COMMAND) << command << ' ' << user.session->at();
    }
    EXPECT_EQ(status(PQVP_SHA3_256, 0, 33), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_SHA3_512, 0, 65), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_SQUEEZE, 0, 0), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_SQUEEZE, 8, 8), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_OPEN, 0, 0), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_OPEN, 9, 0), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_OPEN, 8, 8), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_PERMUTE, 192, 200), PQVP_ERROR_LENGTH);
    EXPECT_EQ(status(PQVP_KECCAK_PERMUTE, 200, 208), PQVP_ERROR_LENGTH);
    EXPECT_EQ(user.run({.in = {{}, {in_at, 1}}}), PQVP_ERROR_LENGTH);
    EXPECT_EQ(user.run({.in = {{}, {}, {in_at, 1}}}), PQVP_ERROR_LENGTH);
    EXPECT_EQ(hash(user, PQVP_SHA3_256, 3, 20), software(PQVP_SHA3_256, message(3), 20));
  });
}

TEST(Keccak, GoesOnOnlyFromWhatItHolds) {
  expect_agreement({}, engine(), [](Recorder& user) {
    const pqvp_job squeeze = pqvp_squeeze_job({out_at, 8});
    const pqvp_job open = pqvp_absorb_job(PQVP_SHAKE128, {in_at, 8}, true);
    const pqvp_job finish = pqvp_finish_job(PQVP_SHAKE128, {out_at, 8}, {});
    const auto refuses = [&](const pqvp_job& job, const char* after) {
      EXPECT_EQ(user.run(job), PQVP_ERROR_STATE) << after << ' ' << user.session->at();
    };
    refuses(squeeze, "power-up");
    hash(user, PQVP_SHA3_256, 8, 32);
    refuses(squeeze, "SHA-3");
    hash(user, PQVP_SHAKE128, 8, 9);
    refuses(squeeze, "a partial word");
    hash(user, PQVP_SHAKE128, 8, 8);
    refuses(finish, "a whole message");
    refuses(squeeze, "an error");
    user.run(open);
    refuses(squeeze, "an open message");
    user.run(open);
    refuses(pqvp_finish_job(PQVP_SHAKE256, {out_at, 8}, {}), "another function");
    user.run(open);
    user.run(pqvp_permute_job(out_at, in_at));
    refuses(pqvp_finish_job(PQVP_SHA3_256, {out_at, 8}, {}), "a permutation");
    hash(user, PQVP_SHAKE128, 8, 8);
    user.run(pqvp_permute_job(out_at, in_at));
    refuses(squeeze, "a permutation");
    user.run(open);
    pqvp_reset(user.session->driver);
    refuses(finish, "a reset");
    hash(user, PQVP_SHAKE128, 8, 8);
    // The RTL asserts that its state is zero at the end.
    EXPECT_EQ(user.zeroize(), PQVP_OK);
    refuses(squeeze, "zeroize");
  });
}

TEST(Keccak, RtlIsRightFromAnyPowerUpStateAndAfterAResetInMidJob) {
  Rigs rigs;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    RigConfig config;
    config.accelerator.block.rtl_seed = seed;
    rigs.add(config, Fidelity::rtl, engine(), [seed](const Session& session) {
      Recorder user{&session};
      const Bytes expected = software(PQVP_SHAKE256, message(300), 300);
      EXPECT_EQ(hash(user, PQVP_SHAKE256, 300, 300), expected);
      const pqvp_job job = pqvp_hash_job(PQVP_SHAKE256, {out_at, 300}, {in_at, 300});
      pqvp_start(session.driver, &job);
      session.native.idle(session.placed.clock.edge(user.cycles[0].busy) * (seed / 22.0));
      EXPECT_EQ(pqvp_poll(session.driver), PQVP_BUSY);
      pqvp_reset(session.driver);
      EXPECT_EQ(hash(user, PQVP_SHAKE256, 300, 300), expected);
      EXPECT_EQ(user.cycles[1], user.cycles[0]);
    });
  }
  rigs.run();
}

TEST(Keccak, RoundsMustDivide24) { EXPECT_THROW(Keccak({.rounds = 5}), InputError); }

class KeccakRounds : public testing::TestWithParam<std::uint32_t> {};

TEST_P(KeccakRounds, ExhaustiveKnownAnswers) {
  PQVP_ONLY_IN_FULL_RUNS();
  expect_agreement({.bus = {.width = GetParam() == 3 ? 32U : 128U}}, engine(GetParam()),
                   hash_around_the_rates);
}

INSTANTIATE_TEST_SUITE_P(Unrolled, KeccakRounds, testing::Values(3, 24));

}  // namespace
}  // namespace pqvp::test
