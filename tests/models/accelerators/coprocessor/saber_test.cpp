// The shipped programs, against Saber's known answers and the paper's cycles.

#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>

#include "models/crypto/hash/drbg.h"
#include "pqvp_saber_programs.h"
#include "tests/models/accelerators/coprocessor/bench.hpp"
#include "tests/support/full.hpp"

namespace pqvp::test {
namespace {

constexpr auto keygen = PQVP_SABER_KEYGEN_PROGRAM;
constexpr auto encaps = PQVP_SABER_ENCAPS_PROGRAM;
constexpr auto decaps = PQVP_SABER_DECAPS_PROGRAM;

struct Scheme {
  const char* name;
  std::uint32_t pk_bytes, sk_bytes, ct_bytes;
  // Of the official record with count 0.
  const char* digest;         ///< SHA3-256 of pk, sk, ct and ss
  const char* first_flipped;  ///< ss with bit 0 of the first ciphertext byte flipped
  const char* last_flipped;   ///< and with bit 7 of the last
};

constexpr std::array<Scheme, 3> schemes{{
    {"lightsaber", 672, 1568, 736,
     "5aa030c5c88e06bd34085405d6a6fd18c6b122e1e40a957cb0fa70568808b38e",
     "502921e2f4923ccea16f52b9f7cfaddde3858310fbb1d561ed9155a1347789ee",
     "3c2703519f60ae801c73fcad15eb7a08e9d58cc3cbeb301b7a9dc31cd6d1d255"},
    {"saber", 992, 2304, 1088, "3aa360107e3455c66f06979ff4119ebfb54fc0a6144f7873c10c94b279868f4b",
     "3158eaa761fd6c5e856158b461d03e1dc665581adde80a64de9a2390eb8e39fb",
     "8361750bc227f6af6c8f479660b375ea37c601a0a4681054b712b655b30ea444"},
    {"firesaber", 1312, 3040, 1472,
     "865ffcf313f5ad3f4a1cdf628cde00d872d562836ae6c7055783e8f652d2ae25",
     "40dea298be748d655e65c08fd6e8ff5b1ff8ad4ed5a2e9a6dc2e64e1d2756027",
     "87267efcaacfeb2f7a6c94e00b14fe532649292f696ba9b44f88f585172d7fc7"},
}};

// Unaligned, and some cross a 4 KiB boundary.
constexpr pqvp_coprocessor_addresses at{ram_base + 0x0F80, ram_base + 0x2001, ram_base + 0x3E02,
                                        ram_base + 0x5D03, ram_base + 0x7F04, ram_base + 0x9005};

/// One scheme on one coprocessor.
class Kem {
 public:
  Kem(Recorder& user, const Scheme& scheme)
      : user_(user), session_(*user.session), scheme_(scheme) {}

  const pqvp_coprocessor_program* place(pqvp_saber_operation operation) {
    const pqvp_coprocessor_program* program = pqvp_saber_program(scheme_.name, operation);
    session_.store(at.program, bytes_of({program->words, program->bytes / 8}));
    return program;
  }

  /// Runs an operation job by job, and gives its compute cycles.
  std::int64_t run(pqvp_saber_operation operation) {
    std::array<pqvp_job, PQVP_COPROCESSOR_JOBS> jobs{};
    const unsigned count = pqvp_coprocessor_jobs(jobs.data(), place(operation), &at);
    Cycles computed;
    for (const pqvp_job& job : std::span(jobs).first(count)) {
      EXPECT_EQ(user_.run(job), PQVP_OK) << scheme_.name << ' ' << session_.at();
      computed += session_.cycles().of(Phase::compute);
    }
    return computed.count();
  }

  /// Makes the known-answer record with this count, and gives its fields in hexadecimal.
  std::map<std::string, std::string> record(int count) {
    Bytes seed(48);
    for (std::size_t i = 0; i < seed.size(); ++i) seed[i] = static_cast<std::uint8_t>(i);
    pqvp_drbg_seed(&drbg_, seed.data());
    for (int i = 0; i <= count; ++i) pqvp_drbg_draw(&drbg_, seed.data(), seed.size());
    pqvp_drbg_seed(&drbg_, seed.data());

    draw(3);
    cycles[keygen] = run(keygen);
    draw(1);
    cycles[encaps] = run(encaps);
    const std::string sent = shared_secret();
    session_.store(at.ss, Bytes(32));
    cycles[decaps] = run(decaps);
    EXPECT_EQ(shared_secret(), sent) << scheme_.name << ' ' << session_.at();
    const auto fields = outputs();
    return {{"count", std::to_string(count)}, {"seed", hex(seed)},    {"pk", hex(fields[0])},
            {"sk", hex(fields[1])},           {"ct", hex(fields[2])}, {"ss", sent}};
  }

  void expect_count_0() {
    record(0);
    Bytes all;
    for (const Bytes& field : outputs()) all.insert(all.end(), field.begin(), field.end());
    Bytes digest(32);
    pqvp_hash(PQVP_SHA3_256, digest.data(), digest.size(), all.data(), all.size());
    EXPECT_EQ(hex(digest), scheme_.digest) << scheme_.name << ' ' << session_.at();
  }

  void flip(std::uint32_t address, std::uint8_t mask) const {
    session_.store(address, {static_cast<std::uint8_t>(session_.load(address, 1)[0] ^ mask)});
  }

  /// It takes as long as the last decapsulation.
  void expect_rejection(std::uint32_t byte, std::uint8_t mask, const char* secret) {
    flip(at.ct + byte, mask);
    EXPECT_EQ(run(decaps), cycles[decaps]);
    EXPECT_EQ(shared_secret(), secret) << scheme_.name << ' ' << session_.at();
    flip(at.ct + byte, mask);
  }

  [[nodiscard]] std::string shared_secret() const { return hex(session_.load(at.ss, 32)); }

  std::array<std::int64_t, 3> cycles{};  ///< of the last record's operations

 private:
  void draw(std::uint32_t seeds) {
    Bytes seed(32);
    for (std::uint32_t i = 0; i < seeds; ++i) {
      pqvp_drbg_draw(&drbg_, seed.data(), seed.size());
      session_.store(at.random + (32 * i), seed);
    }
  }

  [[nodiscard]] std::array<Bytes, 4> outputs() const {
    return {session_.load(at.pk, scheme_.pk_bytes), session_.load(at.sk, scheme_.sk_bytes),
            session_.load(at.ct, scheme_.ct_bytes), session_.load(at.ss, 32)};
  }

  Recorder& user_;
  const Session& session_;
  const Scheme& scheme_;
  pqvp_drbg drbg_{};
};

void expect_known_answers(Recorder& user) {
  for (const Scheme& scheme : schemes) {
    Kem kem(user, scheme);
    kem.expect_count_0();
    kem.expect_rejection(0, 0x01, scheme.first_flipped);
    kem.expect_rejection(scheme.ct_bytes - 1, 0x80, scheme.last_flipped);
  }
}

/// Runs `program` at one fidelity.
void run_one(Rigs& rigs, std::uint32_t v, Fidelity fidelity,
             const std::function<void(Recorder&)>& program, const RigConfig& config = {}) {
  rigs.add(config, fidelity, coprocessor_with(v), [program](const Session& session) {
    Recorder user{&session};
    program(user);
  });
}

TEST(CoprocessorSaber, GivesTheKnownAnswersAndRejections) {
  expect_agreement({}, coprocessor_with(64), expect_known_answers);
}

TEST(CoprocessorSaber, TheModelGivesThemAtEveryV) {
  Rigs rigs;
  for (std::uint32_t v = 4; v <= 128; v *= 2) {
    for (const auto fidelity : {Fidelity::lt, Fidelity::at}) {
      run_one(rigs, v, fidelity, expect_known_answers);
    }
  }
  rigs.run();
}

TEST(CoprocessorSaber, ExhaustiveRtlGivesThemAtV128) {
  PQVP_ONLY_IN_FULL_RUNS();
  expect_agreement({}, coprocessor_with(128), expect_known_answers);
}

TEST(CoprocessorSaber, ExhaustiveRtlGivesThemAtV8OnANarrowBus) {
  PQVP_ONLY_IN_FULL_RUNS();
  expect_agreement({.bus = {.width = 32}}, coprocessor_with(8), expect_known_answers);
}

TEST(CoprocessorSaber, AtMatchesRtlUnderLoadAndAcrossClocks) {
  expect_agreement({.core_hertz = 390'000'000, .traffic = {.load = 0.5}}, coprocessor_with(),
                   [](Recorder& user) { Kem(user, schemes[0]).expect_count_0(); });
}

/// The records of a known-answer file, in lower case.
std::vector<std::map<std::string, std::string>> read_records(const std::filesystem::path& file) {
  std::vector<std::map<std::string, std::string>> records;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    const std::size_t equals = line.find(" = ");
    if (equals == std::string::npos || line.starts_with('#')) continue;
    if (line.starts_with("count")) records.emplace_back();
    for (char& c : line) c = static_cast<char>(std::tolower(c));
    records.back()[line.substr(0, equals)] = line.substr(equals + 3);
  }
  return records;
}

TEST(CoprocessorSaber, GivesEveryRecordOfTheFilesInTheSameCycles) {
  const char* shared = std::getenv("PQVP_SHARED");
  const auto folder =
      std::filesystem::path(shared != nullptr ? shared : PQVP_TESTS_DIR "/../../shared") /
      "vectors/kem";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "there are no vector files in " << folder;
  expect_agreement({}, coprocessor_with(), [&](Recorder& user) {
    for (const Scheme& scheme : schemes) {
      std::set<std::array<std::int64_t, 3>> cycles;
      for (const auto& record : read_records(folder / fmt::format("{}.rsp", scheme.name))) {
        Kem kem(user, scheme);
        EXPECT_EQ(kem.record(std::stoi(record.at("count"))), record) << user.session->at();
        cycles.insert(kem.cycles);
      }
      EXPECT_EQ(cycles.size(), 1) << scheme.name;
    }
  });
}

TEST(CoprocessorSaber, StaysWithinThePublishedCyclesAndScalesByItsProducts) {
  // Table III of the paper: its times at 390 MHz.
  const std::map<std::uint32_t, std::array<std::int64_t, 3>> published{{64, {12897, 16544, 20436}},
                                                                       {128, {8315, 10433, 12804}}};
  std::map<std::uint32_t, std::array<std::int64_t, 3>> ours;
  Rigs rigs;
  for (const std::uint32_t v : {64, 128}) {
    run_one(rigs, v, Fidelity::at, [&ours, v](Recorder& user) {
      Kem kem(user, schemes[1]);
      kem.record(0);
      ours[v] = kem.cycles;
    });
  }
  rigs.run();
  for (const auto operation : {keygen, encaps, decaps}) {
    for (const auto& [v, cycles] : published) {
      EXPECT_LE(ours[v][operation], cycles[operation] * 11 / 10) << "v = " << v;
    }
    EXPECT_EQ(ours[64][operation] - ours[128][operation], (9 + (3 * operation)) * 512);
  }
}

TEST(CoprocessorSaber, CountsTheCyclesByBlockThatItsPageLists) {
  using ByBlock = std::array<std::int64_t, coprocessor::block_count>;
  constexpr std::array<ByBlock, 3> page{{
      {54, 1600, 198, 621, 9216, 156, 198, 0, 198, 0, 0, 6},
      {68, 2035, 198, 828, 12288, 208, 198, 70, 198, 0, 0, 0},
      {92, 1681, 198, 1035, 15360, 260, 198, 70, 676, 274, 10, 6},
  }};
  expect_agreement({}, coprocessor_with(64), [&](Recorder& user) {
    Kem kem(user, schemes[1]);
    kem.record(0);
    user.session->store(at.random, Bytes(96, 0x5A));
    for (const auto operation : {keygen, encaps, decaps}) {
      const auto before = user.counts;
      const std::int64_t cycles = kem.run(operation);
      ByBlock spent{};
      for (std::size_t i = 0; i < spent.size(); ++i) spent[i] = user.counts[i] - before[i];
      EXPECT_EQ(spent, page[operation]) << user.session->at();
      EXPECT_EQ(std::reduce(spent.begin(), spent.end()), cycles);
      EXPECT_EQ(cycles, kem.cycles[operation]) << "the cycles depend on the secrets";
    }
  });
}

TEST(CoprocessorSaber, OneCallRunsAnOperationAndReportsAMalformedSecretKey) {
  expect_agreement({}, coprocessor_with(), [](Recorder& user) {
    Kem kem(user, schemes[0]);
    const std::string sent = kem.record(1).at("ss");
    const auto call = [&] {
      user.session->store(at.ss, Bytes(32));
      return pqvp_coprocessor_run(user.session->driver, kem.place(decaps), &at);
    };
    kem.flip(at.sk, 0x40);
    EXPECT_EQ(call(), PQVP_ERROR_OPERAND);
    EXPECT_EQ(kem.shared_secret(), hex(Bytes(32)));
    kem.flip(at.sk, 0x40);
    EXPECT_EQ(call(), PQVP_OK);
    EXPECT_EQ(kem.shared_secret(), sent) << user.session->at();

    EXPECT_EQ(
        pqvp_coprocessor_run(user.session->driver, pqvp_saber_program("kyber512", keygen), &at),
        PQVP_BAD_ARGUMENT);
  });
}

TEST(CoprocessorSaber, RtlIsRightFromAnyPowerUpStateAndAfterAResetInMidJob) {
  Rigs rigs;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    RigConfig config;
    config.accelerator.block.rtl_seed = seed;
    const auto program = [seed](Recorder& user) {
      const Session& session = *user.session;
      Kem kem(user, schemes[0]);
      const pqvp_job run = pqvp_coprocessor_run_job();
      EXPECT_EQ(user.run(run), PQVP_ERROR_STATE) << "there is no program";
      kem.expect_count_0();

      pqvp_start(session.driver, &run);
      session.native.idle(session.placed.clock.edge(Cycles{kem.cycles[decaps]}) * (seed / 20.0));
      EXPECT_EQ(pqvp_poll(session.driver), PQVP_BUSY);
      pqvp_reset(session.driver);
      kem.expect_rejection(0, 0x01, schemes[0].first_flipped);
    };
    run_one(rigs, 64, Fidelity::rtl, program, config);
  }
  rigs.run();
}

TEST(CoprocessorSaber, ZeroizeLeavesNoDataAndNoProgram) {
  expect_agreement({}, coprocessor_with(), [](Recorder& user) {
    Kem kem(user, schemes[0]);
    kem.expect_count_0();
    kem.expect_rejection(0, 0x01, schemes[0].first_flipped);
    // The RTL asserts that its storage is zero at the end.
    EXPECT_EQ(user.zeroize(), PQVP_OK);
    constexpr std::uint32_t bytes = 8 * coprocessor::data_words;
    EXPECT_EQ(user.run(pqvp_coprocessor_read_job(0, {at.random, bytes})), PQVP_OK);
    EXPECT_EQ(user.session->load(at.random, bytes), Bytes(bytes)) << user.session->at();
    EXPECT_EQ(user.run(pqvp_coprocessor_run_job()), PQVP_ERROR_STATE);
    kem.expect_count_0();
  });
}

}  // namespace
}  // namespace pqvp::test
