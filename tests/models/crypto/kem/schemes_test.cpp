#include "tests/models/crypto/kem/scheme.hpp"
#include "tests/support/full.hpp"

extern "C" {
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/invert.h"
#include "models/crypto/kem/ntt.h"
#include "models/crypto/kem/product.h"
#include "models/crypto/kem/wide_ntt.h"
}

namespace pqvp::kem_test {
namespace {

constexpr Route routes[] = {Route::software, Route::back_ends};

Bytes noise(std::size_t bytes, std::uint8_t seed) { return hash(PQVP_SHAKE128, bytes, {seed}); }

/// The 12-bit field at `index`.
void set_field(Bytes& bytes, std::size_t index, unsigned value) {
  const std::size_t at = index * 3 / 2;
  const unsigned shift = index % 2 * 4;
  const unsigned both = ((bytes[at] | bytes[at + 1] << 8) & ~(0xFFFU << shift)) | value << shift;
  bytes[at] = both;
  bytes[at + 1] = both >> 8;
}

TEST(Schemes, AreFoundByNameAndByIndex) {
  ASSERT_EQ(pqvp_kem_count(), 33);
  for (std::size_t i = 0; i < pqvp_kem_count(); ++i)
    EXPECT_EQ(pqvp_kem_by_name(pqvp_kem_at(i)->name), pqvp_kem_at(i));
  EXPECT_EQ(pqvp_kem_at(pqvp_kem_count()), nullptr);
  EXPECT_EQ(pqvp_kem_by_name("kyber"), nullptr);
}

TEST(Schemes, GiveEachSumOfProductsAndEachHashAsOneCall) {
  for (const auto& [name, hashes] : {std::pair{"saber", 7}, {"mlkem768", 2 + 9 + 7}}) {
    Scheme scheme(name, Route::back_ends);
    scheme.exchange();
    EXPECT_EQ(scheme.sums, 4) << name;
    EXPECT_EQ(scheme.hashes, hashes) << name;
  }
}

TEST(Schemes, AgreeOnBothRoutesForKeysAndCiphertextsOfAnyBytes) {
  for (std::size_t i = 0; pqvp_kem_at(i)->family != PQVP_FAMILY_SCLOUD; ++i) {
    const pqvp_kem& kem = *pqvp_kem_at(i);
    if (kem.family == PQVP_FAMILY_MLKEM) continue;  // it refuses them
    for (const Bytes& bytes : {noise(4000, i), Bytes(4000, 0xFF)}) {
      std::vector<Bytes> results;
      for (const auto route : routes) {
        Scheme scheme(kem.name, route);
        for (Bytes* part : {&scheme.pk, &scheme.sk, &scheme.ct})
          std::copy_n(bytes.begin(), part->size(), part->begin());
        results.push_back(scheme.decaps());
        EXPECT_EQ(scheme.encaps(), PQVP_KEM_OK);
        results.back() = joined(results.back(), scheme.ct);
      }
      EXPECT_EQ(results[0], results[1]) << kem.name;
    }
  }
}

TEST(Schemes, KeepASecretThatIsJustOutOfRangeFromTheMultiplier) {
  Scheme saber("saber", Route::back_ends);
  Scheme mlkem("mlkem768", Route::back_ends);
  saber.exchange();
  mlkem.exchange();
  for (int value = -5; value <= 5; ++value) {
    saber.sk[0] = value;
    saber.sk[1] = (saber.sk[1] & 0xE0) | (value < 0 ? 0x1F : 0);
    saber.decaps();
    EXPECT_EQ(saber.products, std::abs(value) <= 4 ? 15 : 12) << value;

    // The last polynomial becomes a constant, whose transform is that constant in every pair.
    for (std::size_t i = 512; i < 768; ++i)
      set_field(mlkem.sk, i, i % 2 == 0 ? (value + KYBER_Q) % KYBER_Q : 0);
    mlkem.decaps();
    EXPECT_EQ(mlkem.products, std::abs(value) <= 2 ? 15 : 12) << value;
  }
}

TEST(Schemes, DecapsulateInSoftwareWithASecretThatIsOutOfRange) {
  Scheme saber("saber", Route::back_ends);
  saber.exchange();
  saber.sk[1] ^= 4;  // 1024, which decryption drops
  EXPECT_EQ(saber.decaps(), saber.ss);
  EXPECT_EQ(saber.products, 12);

  Scheme sntrup("sntrup653", Route::back_ends);
  sntrup.exchange();
  // A -1 of 1 / g becomes 2, which is the same mod 3.
  *std::find_if(sntrup.sk.begin() + 164, sntrup.sk.end(),
                [](auto byte) { return byte % 4 == 0; }) |= 3;
  EXPECT_EQ(sntrup.decaps(), sntrup.ss);
  EXPECT_EQ(sntrup.products, 2);
}

/// The secret (s0 + b1, s1 - b0, ...) has the same inner product with the ciphertext's b.
TEST(Saber, DecryptsWithASecretOfLargeCoefficients) {
  for (const char* name : {"lightsaber", "saber", "firesaber"}) {
    for (const auto route : routes) {
      Scheme scheme(name, route);
      scheme.exchange();
      std::vector<std::uint16_t> s(512);
      std::vector<std::uint16_t> b(512);
      pqvp_unpack(s.data(), scheme.sk.data(), s.size(), 13);
      pqvp_unpack(b.data(), scheme.ct.data(), b.size(), 10);
      for (std::size_t i = 0; i < 256; ++i) {
        s[i] += b[256 + i];
        s[256 + i] -= b[i];
      }
      pqvp_pack(scheme.sk.data(), s.data(), s.size(), 13);
      EXPECT_EQ(scheme.decaps(), scheme.ss) << name;
    }
  }
}

TEST(Ntru, KeygenTakesOnlyTheDigitsThatNewtonsStepsNeed) {
  for (const auto& [name, passes] :
       {std::pair{"ntruhps2048509", 18}, {"ntruhps4096821", 18}, {"ntruhrss701", 22}}) {
    Scheme scheme(name, Route::back_ends);
    scheme.keygen();
    EXPECT_EQ(scheme.products, 5 + passes) << name;
  }
}

TEST(Ntru, RejectsACiphertextWithAPaddingBit) {
  Scheme scheme("ntruhps2048509", Route::software);
  scheme.exchange();
  scheme.ct.back() ^= 0x10;
  EXPECT_EQ(scheme.decaps(),
            hash(PQVP_SHA3_256, 32, joined({scheme.sk.end() - 32, scheme.sk.end()}, scheme.ct)));
}

TEST(Inversion, FindsThatAFactorOfTheModulusHasNoInverse) {
  // x^5 - x - 1 is (x^2 + x + 1)(x^3 + x^2 + 1) mod 2.
  const pqvp_ring ring = {"", 0, 5, 7, PQVP_TRINOMIAL, -1, 1};
  const std::vector<std::int8_t> factor = {1, 1, 1, 0, 0};
  const std::vector<std::int8_t> x = {0, 1, 0, 0, 0};
  std::vector<std::int8_t> inverse(5);
  EXPECT_FALSE(pqvp_invert_small(&ring, 2, inverse.data(), factor.data()));
  EXPECT_TRUE(pqvp_invert_small(&ring, 3, inverse.data(), x.data()));
  EXPECT_EQ(inverse, (std::vector<std::int8_t>{-1, 0, 0, 0, 1}));
}

TEST(MlKem, RefusesAPublicKeyWithACoefficientOfQ) {
  Scheme scheme("mlkem768", Route::software);
  scheme.keygen();
  for (const std::size_t index : {0, 1, 766, 767}) {
    set_field(scheme.pk, index, KYBER_Q);
    EXPECT_EQ(scheme.encaps(), PQVP_KEM_BAD_PUBLIC_KEY) << index;
    set_field(scheme.pk, index, KYBER_Q - 1);
    EXPECT_EQ(scheme.encaps(), PQVP_KEM_OK) << index;
  }
}

TEST(MlKem, RefusesASecretKeyWhoseHashIsWrong) {
  Scheme scheme("mlkem768", Route::software);
  scheme.exchange();
  for (const std::size_t offset : {1152, 2335, 2336, 2367}) {  // the ends of the key and the hash
    scheme.sk[offset] ^= 1;
    EXPECT_EQ(scheme.decaps(), Bytes()) << offset;
    scheme.sk[offset] ^= 1;
  }
  EXPECT_EQ(scheme.decaps(), scheme.ss);
}

TEST(MlKem, AsksTheHashBackEndForMoreWhenThreeBlocksAreTooFew) {
  std::size_t squeezes = 0;
  for (std::uint8_t seed = 0; seed < 20; ++seed) {
    Scheme software("mlkem1024", Route::software, noise(48, seed));
    Scheme offloaded("mlkem1024", Route::back_ends, noise(48, seed));
    software.keygen();
    offloaded.keygen();
    EXPECT_EQ(offloaded.sk, software.sk);
    squeezes += offloaded.squeezes;
  }
  EXPECT_GT(squeezes, 0);
}

/// The scheme's formulas, by the schoolbook product.
Bytes product_plus(const pqvp_ring& ring, int sign, const std::uint8_t* binary,
                   const std::uint8_t* large, const std::uint8_t* error) {
  const auto bit = [](const std::uint8_t* bits, std::size_t i) { return bits[i / 8] >> i % 8 & 1; };
  std::vector<std::int8_t> small(ring.n);
  for (std::size_t i = 0; i < ring.n; ++i) small[i] = static_cast<std::int8_t>(bit(binary, i));
  std::vector<std::uint16_t> product(ring.n);
  pqvp_ring_schoolbook(&ring, product.data(), small.data(),
                       std::vector<std::uint16_t>(large, large + ring.n).data(), false);
  Bytes sum(ring.n);
  for (std::size_t i = 0; i < ring.n; ++i) sum[i] = sign * product[i] + bit(error, i);
  return sum;
}

TEST(BinaryRingLwe, FollowsThePapersFormulasAndDecrypts) {
  for (const char* name : {"brlwe256", "brlwe512"}) {
    const pqvp_ring& ring = *pqvp_ring_by_name(name);
    const std::size_t n = ring.n;
    for (std::uint8_t seed = 0; seed < 8; ++seed) {
      pqvp_drbg drbg;
      pqvp_drbg_seed(&drbg, noise(48, seed).data());
      std::vector<Bytes> draws = {Bytes(n), Bytes(n / 8), Bytes(n / 8), Bytes(n / 8),
                                  Bytes(3 * n / 8)};
      for (auto& bytes : draws) pqvp_drbg_draw(&drbg, bytes.data(), bytes.size());
      const Bytes& a = draws[0];
      const Bytes& message = draws[3];
      const std::uint8_t* const e = draws[4].data();
      const Bytes p = product_plus(ring, -1, draws[2].data(), a.data(), draws[1].data());
      Bytes c2 = product_plus(ring, 1, e, p.data(), e + n / 4);
      for (std::size_t i = 0; i < n; ++i) c2[i] += 128 * (message[i / 8] >> i % 8 & 1);

      Scheme scheme(name, routes[seed % 2], noise(48, seed));
      scheme.exchange();
      EXPECT_EQ(scheme.products, 2 * (seed % 2));
      EXPECT_EQ(scheme.pk, joined(a, p));
      EXPECT_EQ(scheme.ct, joined(product_plus(ring, 1, e, a.data(), e + n / 8), c2));
      EXPECT_EQ(scheme.ss, message);
      EXPECT_EQ(scheme.decaps(), message);
    }
  }
}

TEST(BinaryRingLwe, ExhaustiveRunsFailAtTheDocumentedRate) {
  PQVP_ONLY_IN_FULL_RUNS();
  for (const auto& [name, expected] : {std::pair{"brlwe256", 0}, {"brlwe512", 21}}) {
    Scheme scheme(name, Route::software);
    int failures = 0;
    for (int i = 0; i < 20000; ++i) {
      scheme.exchange();
      failures += scheme.decaps() != scheme.ss ? 1 : 0;
    }
    EXPECT_EQ(failures, expected) << name;
  }
}

/// Toom-Cook keeps few bits, and the NTT reduces rarely: the largest operands must still fit.
TEST(SoftwareProducts, AreRightForTheLargestOperands) {
  for (std::size_t index = 0; index < pqvp_ring_count(); ++index) {
    const pqvp_ring* const ring = pqvp_ring_at(index);
    for (const int value : {ring->q / 2, ring->q / 2 + 1, ring->q - 1}) {
      const std::vector<std::int8_t> small(ring->n, ring->small_max);
      const std::vector<std::uint16_t> large(ring->n, value);
      std::vector<std::uint16_t> expected(ring->n);
      std::vector<std::uint16_t> product(ring->n);
      pqvp_ring_schoolbook(ring, expected.data(), small.data(), large.data(), false);
      if (ring->q == KYBER_Q) {
        std::vector<std::uint16_t> a(2 * KYBER_N);
        std::vector<std::uint16_t> b(2 * KYBER_N);
        std::ranges::copy(large, a.begin());
        pqvp_ntt(a.data());
        for (auto& coefficient : a) coefficient %= KYBER_Q;
        pqvp_ntt_small(b.data(), small.data());
        pqvp_ntt_inner_product(product.data(), a.data(), b.data(), 2);
        pqvp_ntt_inverse(product.data());
      } else {
        pqvp_kem_multiply(nullptr, ring, product.data(), small.data(), large.data());
      }
      EXPECT_EQ(product, expected) << ring->name << ", " << value;
    }
  }
}

/// The wide NTT's sum of `terms` equal products, beside the schoolbook's, mod Saber's q.
void expect_exact_sum(const std::vector<std::int8_t>& small,
                      const std::vector<std::uint16_t>& large, std::size_t terms) {
  const pqvp_ring* const ring = pqvp_ring_by_name("saber");
  std::vector<pqvp_wide_transform> transforms(terms);
  std::vector<std::uint16_t> expected(ring->n);
  for (auto& transform : transforms) {
    pqvp_wide_ntt_small(&transform, small.data());
    pqvp_ring_schoolbook(ring, expected.data(), small.data(), large.data(), true);
  }
  std::vector<std::uint16_t> sum(ring->n);
  pqvp_wide_inner_product(sum.data(), transforms.data(), std::vector(terms, large.data()).data(),
                          terms);
  for (auto& coefficient : sum) coefficient %= ring->q;
  EXPECT_EQ(sum, expected) << terms << " terms";
}

TEST(SoftwareProducts, TheWideNttIsExactForTheLargestSumsOfEitherSign) {
  // Saber's three sets, the digits of a secret that is out of range, binary Ring-LWE, and the
  // limit.
  for (const auto& [terms, small_max, large_max] : {std::tuple{2, 5, 8191},
                                                    {3, 4, 8191},
                                                    {4, 3, 8191},
                                                    {4, 31, 1023},
                                                    {1, 1, 255},
                                                    {4, 4, 8191}}) {
    for (const int sign : {1, -1}) {
      // All 256 terms of coefficient `peak` have the same sign.
      for (const std::size_t peak : {0, 100, 255}) {
        std::vector<std::int8_t> small(256, static_cast<std::int8_t>(-sign * small_max));
        std::fill_n(small.begin(), peak + 1, sign * small_max);
        expect_exact_sum(small, std::vector<std::uint16_t>(256, large_max), terms);
      }
    }
  }
}

TEST(SoftwareProducts, TheWideNttIsExactForOperandsThatJumpBetweenTheirExtremes) {
  for (std::uint8_t seed = 0; seed < 200; ++seed) {
    std::vector<std::int8_t> small;
    std::vector<std::uint16_t> large;
    for (const std::uint8_t byte : noise(256, seed)) {
      small.push_back((byte & 1) == 0 ? 4 : -4);
      large.push_back((byte & 2) == 0 ? 8191 : 0);
    }
    expect_exact_sum(small, large, 4);
  }
}

TEST(SoftwareProducts, TheInverseNttTakesTheLargestTwelveBitValues) {
  for (const std::size_t period : {2, 16, 128, 256}) {
    std::vector<std::uint16_t> values(KYBER_N);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = (i & period) == 0 ? 4095 : 0;
    auto round_trip = values;
    pqvp_ntt_inverse(round_trip.data());
    pqvp_ntt(round_trip.data());
    for (std::size_t i = 0; i < values.size(); ++i)
      ASSERT_EQ(round_trip[i] % KYBER_Q, values[i] % KYBER_Q);
  }
}

}  // namespace
}  // namespace pqvp::kem_test
