#include "models/crypto/hash/aes.h"
#include "models/crypto/hash/sha512.h"
#include "models/crypto/mldsa/message.h"
#include "tests/models/crypto/kem/scheme.hpp"

namespace pqvp::kem_test {
namespace {

/// SHA3-256 of the hashes of 0 to 299 counting bytes. The answers are from Python's hashlib.
template <class Function>
std::string over_all_lengths(Function function) {
  Bytes all;
  for (std::size_t length = 0; length < 300; ++length)
    all = joined(std::move(all), function(counting(length)));
  return to_hex(hash(PQVP_SHA3_256, 32, all));
}

TEST(Sha3, GivesTheKnownAnswersAtEveryLength) {
  const auto answer = [](pqvp_hash_function function, std::size_t bytes) {
    return over_all_lengths([&](const Bytes& in) { return hash(function, bytes, in); });
  };
  EXPECT_EQ(answer(PQVP_SHA3_256, 32),
            "E2FF6C5188D2C620B8312B2EAA5C9A1E02FCD0A73D2176D012328CCC0CE44713");
  EXPECT_EQ(answer(PQVP_SHA3_512, 64),
            "2A595CB58A0E4EF73762E99D290675C6E809B17840D6B4049803DCC3706BB0D0");
  EXPECT_EQ(answer(PQVP_SHAKE128, 171),
            "649FFED89241B902BB0C9BC38AC8FC2DAB74B06D0FFDFF86251D709DB714CC07");
  EXPECT_EQ(answer(PQVP_SHAKE256, 139),
            "7F956A2BA7FF2C1AC0D6BFE699B23DD1EAC1A2F0E9C2E4B4751DA04D3E903EF0");
}

TEST(Sha3, ASpongeTakesAndGivesPiecesOfAnySize) {
  const Bytes in = counting(500);
  for (const std::size_t piece : {1, 7, 8, 13, 168, 169}) {
    pqvp_sponge sponge;
    Bytes out(in.size());
    pqvp_sponge_begin(&sponge, PQVP_SHAKE128);
    for (std::size_t at = 0; at < in.size(); at += piece)
      pqvp_sponge_absorb(&sponge, &in[at], std::min(piece, in.size() - at));
    pqvp_sponge_finish(&sponge);
    for (std::size_t at = 0; at < out.size(); at += piece)
      pqvp_sponge_squeeze(&sponge, &out[at], std::min(piece, out.size() - at));
    EXPECT_EQ(out, hash(PQVP_SHAKE128, out.size(), in)) << piece;
  }
}

TEST(Sha512, GivesTheKnownAnswersAtEveryLength) {
  const auto sha512 = [](const Bytes& in) {
    Bytes out(64);
    pqvp_sha512(out.data(), in.data(), in.size());
    return out;
  };
  EXPECT_EQ(over_all_lengths(sha512),
            "ADBA0F6F8D2824F97FA721BE24F0F7FEF0065FE1616DFCF0DC8D82AEC201FFD2");
}

TEST(Prehashes, GiveTheKnownAnswersAtEveryLength) {
  const auto all_twelve = [](const Bytes& in) {
    const pqvp_backends software{};
    Bytes all;
    for (unsigned function = 1; function < PQVP_PREHASHES; ++function) {
      Bytes out(pqvp_prehashes[function].digest_bytes);
      pqvp_mldsa_prehash(&software, function, out.data(), in.data(), in.size());
      all = joined(std::move(all), out);
    }
    return all;
  };
  EXPECT_EQ(over_all_lengths(all_twelve),
            "C184B71943DA85BD4C3005337CD3F61E6D1394B8F2F271CB7DFF6052837F4ACF");
}

TEST(Aes, GivesTheExamplesOfFips197InEveryPlaceOfABatch) {
  constexpr std::ptrdiff_t blocks = PQVP_AES_BATCH + 3;
  const auto check = [](auto expand, const std::string& expected) {
    pqvp_aes_key key;
    expand(&key, counting(32).data());
    for (std::ptrdiff_t place = 0; place < blocks; ++place) {
      Bytes text = counting(16 * blocks);
      const auto block = text.begin() + 16 * place;
      std::ranges::copy(from_hex("00112233445566778899AABBCCDDEEFF"), block);
      pqvp_aes_encrypt(&key, text.data(), text.data(), blocks);
      EXPECT_EQ(to_hex({block, block + 16}), expected) << place;
    }
  };
  check(pqvp_aes128_expand, "69C4E0D86A7B0430D8CDB78070B4C55A");
  check(pqvp_aes256_expand, "8EA2B7CA516745BFEAFC49904B496089");
}

TEST(Drbg, GivesNistsFirstSeedAndChangesItsKeyWithEachDraw) {
  EXPECT_EQ(to_hex(first_seed()).substr(0, 16), "061550234D158C5E");
  const auto two_draws = [](std::size_t bytes) {
    pqvp_drbg drbg;
    pqvp_drbg_seed(&drbg, first_seed().data());
    const pqvp_random_source source = pqvp_drbg_source(&drbg);
    std::string beginnings;
    for (int i = 0; i < 2; ++i) {
      Bytes out(bytes);
      source.draw(source.context, out.data(), bytes);
      beginnings += to_hex(out).substr(0, 8);
    }
    return beginnings;
  };
  EXPECT_EQ(two_draws(32), "7C9935A08626ED79");
  EXPECT_EQ(two_draws(4), "7C9935A091282214");
}

}  // namespace
}  // namespace pqvp::kem_test
