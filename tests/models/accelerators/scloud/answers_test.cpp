// The Scloud+ core against known answers, and its decoder by itself against the software's.

#include <fstream>
#include <nlohmann/json.hpp>

#include "models/kernel/random.hpp"
#include "rtl-bridge/plugin/instance.hpp"
#include "rtl-bridge/runner/rtl_folder.hpp"
#include "tests/models/accelerators/scloud/user.hpp"
#include "tests/models/crypto/scloud/support.hpp"
#include "tests/rtl-bridge/fixtures.hpp"
#include "tests/support/full.hpp"

namespace pqvp::test {
namespace {

using nlohmann::json;
using scloud_test::Entries;
using scloud_test::from_hex;
using scloud_test::sha3;

constexpr int everywhere = -1;

/// A ciphertext with bits flipped, what it decrypts to, and the secret that rejects it.
struct Rejection {
  int offset;
  std::uint8_t flipped;
  std::string message, ss;
};

struct Answer {
  std::string alpha, z, message, sk_sha3, ct_sha3, ss;
  std::vector<Rejection> rejections;
};

Answer held_answer(std::size_t level) {
  const std::array<Answer, 3> answers{{
      {"6d83e7e1d2afc275bc4b7d693d3b642b84aaee49d3e257ba48cf5a3380dad96a",
       "33ec31ec4504b088dc94886b31f8ccb5728c7c0dbc58ba51366e4742b1acc7c1",
       "bd2da2fa0f70bdf6e60f006015c9551d",
       "769c9551dfb5dcae74f4ed3d623fe585d651093e5ec991c4fa6fc9d1d3441fec",
       "45e87fe24bcc2e5e6f742000ec80fda3742a85138c4b2eae9803d2e877362fa2",
       "eccd7482cc51e484116381048dbb8cbf",
       {{2601, 1, "bd2da2fa0f70bdf6e60f006015c9551d", "f0a4aa6fda3200a8ab593d81e5e51ed3"},
        {5414, 8, "bd2da2fa0f70bdf6e60f006015c9551d", "2bed60d54fa203b6440464f46f6faf97"},
        {5455, 128, "bd2da2fa0f70bdf6e60f006015c9559d", "3dbee798e5683005fd399f135bd712c7"},
        {everywhere, 23, "e60788409c4ac7157918a57211edccfe", "b4363b3dbd2ab319d9ba0ba67db1b2da"}}},
      {"a121359426698838ebd8c0f57bed2ba867a0ca67f1b7c0e193b808dae6c322f3",
       "205f5d5d614236b9884791293b18ca6ceb42e43fbd7a1bb362ff4bae40e675e4",
       "a888708c8f9366dfafd99278cce9da943c818c4fd84794d3",
       "d301b84270f7a9cb444ceedcb218c7838c5ce32e008df9692b14eab7c9c1fdfb",
       "3f6945f32235f9bd38a7c415b04ace1ecda5431d39f31ebb4bd792713dfa767b",
       "8207109ff9f7fc941369f8697fa6c660d145aad51a50d421",
       {{1305, 128, "a888708c8f9366dfafd99278cce9da943c818c4fd84794d3",
         "31df025a4adc874fdb7f9e7748b473ba7035fec01eeedf32"},
        {10774, 32, "a888708c8f9366dfafd99278cce9da943c818c4fd84794d3",
         "d122aef0e3db0e0ce0ca181e0a750229891f65e2a22e02e5"},
        {10831, 128, "a888708c8f9366dfafd99278cce9da943c818c4fd84798fb",
         "200dd16e3ac7c60ade43d47928da3fd24969f9f826eee387"},
        {everywhere, 99, "e24cbbe5136839c547fd93eec1d0e1b7d98d3d9cbdcb56cf",
         "9fe4e0b14201668e962e6c0a18a220bb71a6ea92cdcd81cc"}}},
      {"68506e2b32385b9fedf954077b110f9d4588029a8d6ccd99f65c075fb97c4029",
       "ad20ac9f5faa588dc54c3ac790c7e45021b10cbbf2ef7d37ea50862c4d546726",
       "8ece9bee1d05b09283a8da7dfe35a6374107cf1c71cf8e9b8192279a83e9914a",
       "6211b7226560cea7a8676f2a55daff2ef1b6ac4d5507897acb08ebc272ae5fb1",
       "5b0bfa828101875fbcceea87088d9a4caa1a4828c7d59d49bca3f52c4e12781e",
       "38b33bfb502046f5662e626bc576748016fdaa6651cbc090f4e0b65f30b9c63e",
       {{282, 4, "8ece9bee1d05b09283a8da7dfe35a6374107cf1c71cf8e9b8192279a83e9914a",
         "76b15260ecc12c51d3c5d5667b4cbf9facadcc1ef1735e25c400218bc82e792e"},
        {16851, 1, "8ece9bee1d05b09283a8da7dfe35a6374107cf1c71cf8e9b8192279a83e9914a",
         "9cbcabe1b356545167c01095e1f501a085338c26fb31d0bbe869003cb0e67286"},
        {16915, 128, "8ece9bee1d05b09283a8da7dfe35a6374107cf1c71cf8e9b8192279a83e9914a",
         "696c78c262bad28c59b6a91bdd21ac7907414e3c442ccbcc8879d4885261b034"},
        {everywhere, 58, "d6dc96808c29a8572ab9bbea56e919512eef0204b5ee528bdb7d0dad332c489c",
         "174f72c86b304c82800dde155c971cc0a77362b5b386b07f2043c10fb4c5c15e"}}},
  }};
  return answers.at(level);
}

/// Null if the vector files are not there.
json vector_file(const std::string& kind, const ScloudLevel& level) {
  const char* shared = std::getenv("PQVP_SHARED");
  std::ifstream file(fmt::format("{}/vectors/scloud/{}_{}.json",
                                 shared != nullptr ? shared : PQVP_TESTS_DIR "/../../shared", kind,
                                 8 * level.message_bytes));
  return file ? json::parse(file) : json();
}

std::vector<Answer> answers_in(const json& file) {
  std::vector<Answer> answers;
  for (const json& one : file.at("cases")) {
    Answer& answer =
        answers.emplace_back(Answer{one.at("alpha"), one.at("z"), one.at("msg"), one.at("sk_sha3"),
                                    one.at("ct_sha3"), one.at("ss")});
    for (const json& reject : one.at("reject")) {
      const json& offset = reject.at("offset");
      answer.rejections.push_back({offset.is_number() ? offset.get<int>() : everywhere,
                                   reject.at("xor"), reject.at("msg_dec"), reject.at("ss")});
    }
  }
  return answers;
}

void expect_answer(const Session& session, const ScloudLevel& level, const Answer& answer) {
  const ScloudUser user(session, level);
  const std::string where = fmt::format("alpha {} {}", answer.alpha, session.at());
  const Bytes sk = user.run(PQVP_SCLOUD_KEYGEN, {.seed = from_hex(answer.alpha + answer.z)});
  ASSERT_EQ(sha3(sk), from_hex(answer.sk_sha3)) << where;

  const Bytes pke_sk = part(sk, 0, level.pke_sk_bytes);
  const Bytes pk = part(sk, level.pke_sk_bytes, level.pk_bytes);
  const Bytes both = user.run(PQVP_SCLOUD_ENCAPS, {.key = pk, .seed = from_hex(answer.message)});
  const Bytes ct = part(both, level.message_bytes, level.ct_bytes);
  ASSERT_EQ(sha3(ct), from_hex(answer.ct_sha3)) << where;
  EXPECT_EQ(part(both, 0, level.message_bytes), from_hex(answer.ss)) << where;
  EXPECT_EQ(user.run(PQVP_SCLOUD_DECAPS, {sk, ct}), from_hex(answer.ss)) << where;
  const JobCycles accepting = session.cycles();

  for (const Rejection& rejection : answer.rejections) {
    Bytes spoiled = ct;
    for (int i = 0; i < std::ssize(ct); ++i) {
      if (rejection.offset == i || rejection.offset == everywhere) spoiled[i] ^= rejection.flipped;
    }
    const auto which = fmt::format("{}, byte {}", where, rejection.offset);
    EXPECT_EQ(user.run(PQVP_SCLOUD_PKE_DECRYPT, {pke_sk, spoiled}), from_hex(rejection.message))
        << which;
    EXPECT_EQ(user.run(PQVP_SCLOUD_DECAPS, {sk, spoiled}), from_hex(rejection.ss)) << which;
    if (rejection.message == answer.message) {
      EXPECT_EQ(session.cycles(), accepting) << "the time shows the rejection: " << which;
    }
  }
}

class ScloudAnswers : public ScloudLevelTest {
 protected:
  static void expect_answers(const std::vector<Answer>& answers, std::uint32_t multipliers = 1) {
    ASSERT_FALSE(answers.empty());
    Rigs rigs;
    rigs.add_each_fidelity({}, scloud_core(multipliers), [&](const Session& session) {
      for (const Answer& answer : answers) expect_answer(session, level(), answer);
    });
    rigs.run();
  }
};

TEST_P(ScloudAnswers, TheHeldOnePassesAndItsRejectionsTakeNoOtherTime) {
  expect_answers({held_answer(GetParam())});
}

TEST_P(ScloudAnswers, TheLastOfTheVectorFilePasses) {
  const json file = vector_file("kem_hardware", level());
  if (file.is_null()) GTEST_SKIP() << "no vector files";
  expect_answers({answers_in(file).back()});
}

TEST_P(ScloudAnswers, ExhaustiveAllOfTheVectorFilePass) {
  PQVP_ONLY_IN_FULL_RUNS();
  const json file = vector_file("kem_hardware", level());
  if (file.is_null()) GTEST_SKIP() << "no vector files";
  expect_answers(answers_in(file));
}

TEST_P(ScloudAnswers, ExhaustiveTheHeldOnePassesWithTwoMultipliers) {
  PQVP_ONLY_IN_FULL_RUNS();
  expect_answers({held_answer(GetParam())}, 2);
}

INSTANTIATE_TEST_SUITE_P(Level, ScloudAnswers, testing::Values(0, 1, 2), ScloudLevelTest::name);

constexpr std::size_t slots = 32;

/// pqvp_scloud_msgdec by itself: a job cannot bring it every matrix, since compression drops bits.
class Decoder {
 public:
  explicit Decoder(const ScloudLevel& level) : level_(level), rtl_(load(design()), 1) {
    rtl_.pin("fine_i").set(level.tau == 4 ? 1 : 0);
    rtl_.pin("clear_i").set(1);
    tick(false);
    rtl_.pin("clear_i").set(0);
    rtl_.pin("enable_i").set(1);
  }

  Bytes decode(const Entries& matrix) {
    Bytes message;
    for (std::size_t group = 0; group < level_.groups; ++group) {
      Bytes cells;
      for (std::size_t s = group * slots; s < (group + 1) * slots; s += 2) {
        const unsigned pair = matrix[s] | (unsigned{matrix[s + 1]} << 12U);
        for (const unsigned shift : {0U, 8U, 16U}) cells.push_back((pair >> shift) & 0xFFU);
      }
      rtl_.pin("group_i").write(cells);
      for (int cycle = 0; rtl_.pin("last_o").get() == 0; ++cycle) {
        if (cycle == patience) throw std::runtime_error("the decoder does not end");
        tick(true);
        tick(false);  // a stall, which must change nothing
      }
      Bytes label(level_.message_bytes / level_.groups);
      rtl_.pin("label_o").read(label);
      message = message + label;
      tick(true);
    }
    return message;
  }

 private:
  static constexpr int patience = 1000;

  static RtlDesign design() {
    RtlDesign design{.top = "pqvp_scloud_msgdec"};
    for (const char* name : {"lattice_pkg", "edc", "bdd4", "bdd8", "bdd_fold", "msgdec"}) {
      design.files.push_back(rtl_folder() / fmt::format("scloud/pqvp_scloud_{}.sv", name));
    }
    return design;
  }

  void tick(bool advance) {
    advance_.set(advance ? 1 : 0);
    for (const unsigned level : {0U, 1U}) {
      clock_.set(level);
      rtl_.eval();
    }
  }

  const ScloudLevel& level_;
  RtlInstance rtl_;
  Pin clock_ = rtl_.pin("clk_i");
  Pin advance_ = rtl_.pin("advance_i");
};

using ScloudDecoder = ScloudLevelTest;

TEST_P(ScloudDecoder, PassesTheVectorFile) {
  const json file = vector_file("codec", level());
  if (file.is_null()) GTEST_SKIP() << "no vector files";
  ASSERT_FALSE(file.at("decode").empty());
  Decoder decoder(level());
  for (const json& one : file.at("decode")) {
    const std::string digits = one.at("D");
    Entries matrix;
    for (std::size_t i = 0; i < digits.size(); i += 3) {
      matrix.push_back(static_cast<std::uint16_t>(std::stoi(digits.substr(i, 3), nullptr, 16)));
    }
    EXPECT_EQ(decoder.decode(matrix), from_hex(one.at("msg"))) << one.at("kind");
  }
}

// On a coarse grid, most roundings and many distances are ties. A nudge of one makes near ties.
TEST_P(ScloudDecoder, EqualsTheSoftwareOnGridsThatAreRichInTies) {
  Decoder decoder(level());
  Random random(1, "scloud decoder");
  for (int number = 0; number < 300; ++number) {
    const std::int64_t grid = std::int64_t{1} << std::array{0, 5, 6, 7, 8, 9}.at(number % 6);
    const std::int64_t nudged_share = number % 5 == 0 ? 8 : 0;
    Entries matrix(std::size_t{level().mbar} * level().nbar);
    for (auto& entry : matrix) {
      const std::int64_t nudge = random.between(0, 63) < nudged_share ? random.between(-1, 1) : 0;
      entry = (PQVP_SCLOUD_Q + (grid * random.between(0, PQVP_SCLOUD_Q)) + nudge) % PQVP_SCLOUD_Q;
    }
    ASSERT_EQ(decoder.decode(matrix), scloud_test::decode(level(), matrix)) << "matrix " << number;
  }
}

INSTANTIATE_TEST_SUITE_P(Level, ScloudDecoder, testing::Values(0, 1, 2), ScloudLevelTest::name);

}  // namespace
}  // namespace pqvp::test
