// The code that checks Scloud+ and the hashes, against known answers and against the library.

#include <gmock/gmock.h>

#include "platforms/workloads/plain_sponge.hpp"
#include "platforms/workloads/schemes/native.hpp"
#include "platforms/workloads/schemes/plain_code.hpp"
#include "tests/models/crypto/scloud/answers.hpp"

namespace pqvp::scloud_test {
namespace {

class PlainScloud : public testing::TestWithParam<std::size_t> {
 protected:
  const pqvp_kem& kem_ = pqvp_scloud_kems[GetParam()];
  const pqvp_scloud_level& level_ = pqvp_scloud_levels[GetParam() % 3];
  schemes::NativeScheme scheme_{scheme_named(kem_.name), true};
  std::mt19937 random_{GetParam()};
};

TEST_P(PlainScloud, GivesTheKnownAnswer) {
  const Answer& answer = answers[GetParam()];
  auto given =
      schemes::Randomness::given(from_hex(std::string(answer.alpha) + answer.z + answer.message));
  FieldValues known;
  scheme_.run(PQVP_KEYGEN, known, given);
  const Bytes sent = scheme_.run(PQVP_ENCAPS, known, given).outputs[PQVP_SS];
  EXPECT_EQ(answer_digest(known[PQVP_SK], known[PQVP_CT], sent), from_hex(answer.digest));
  EXPECT_EQ(scheme_.run(PQVP_DECAPS, known, given).outputs[PQVP_SS], sent);
}

TEST_P(PlainScloud, TakesAnyBytesAsTheLibraryDoes) {
  FieldValues known;
  known[PQVP_SK] = random_bytes(random_, kem_.sk_bytes);
  known[PQVP_CT] = random_bytes(random_, kem_.ct_bytes);
  auto none = schemes::Randomness::given({});
  const pqvp_backends with{};
  Bytes expected(kem_.ss_bytes);
  kem_.decaps(&kem_, &with, expected.data(), known[PQVP_CT].data(), known[PQVP_SK].data());
  EXPECT_EQ(scheme_.run(PQVP_DECAPS, known, none).outputs[PQVP_SS], expected);
  pqvp_scloud_pke_decrypt(&level_, expected.data(), known[PQVP_SK].data(), known[PQVP_CT].data());
  EXPECT_EQ(scheme_.run(PQVP_PKE_DECRYPT, known, none).outputs[PQVP_SS], expected);
}

TEST_P(PlainScloud, DecodesAsTheLibraryDoesOnGridsThatAreRichInTies) {
  for (unsigned trial = 0; trial < 200; ++trial) {
    const unsigned step = 1U << (trial % 10);
    Entries received(std::size_t{level_.mbar} * level_.nbar);
    for (std::uint16_t& entry : received) entry = random_() * step % PQVP_SCLOUD_Q;
    ASSERT_EQ(schemes::plain::decode(level_, received), decode(level_, received)) << trial;
  }
}

INSTANTIATE_TEST_SUITE_P(, PlainScloud, testing::Range<std::size_t>(0, 6));

TEST(PlainSponge, EqualsTheLibraryAroundEachRate) {
  std::mt19937 random(1);
  for (const auto function : {PQVP_SHA3_256, PQVP_SHA3_512, PQVP_SHAKE128, PQVP_SHAKE256}) {
    for (std::size_t length = 0; length < 340; ++length) {
      const Bytes message = random_bytes(random, length);
      Bytes expected(length + 1);
      pqvp_hash(function, expected.data(), expected.size(), message.data(), length);
      ASSERT_EQ(PlainSponge(function, message).take(expected.size()), expected) << length;
    }
  }
}

}  // namespace
}  // namespace pqvp::scloud_test
