#include "models/crypto/ring.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "models/crypto/ring_backends.h"
#include "models/crypto/schoolbook.h"

namespace {

TEST(Rings, AreFoundByNameAndById) {
  for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
    const pqvp_ring* ring = pqvp_ring_at(i);
    EXPECT_EQ(pqvp_ring_by_name(ring->name), ring);
    EXPECT_EQ(pqvp_ring_by_id(ring->id), ring);
    EXPECT_LE(ring->n, PQVP_RING_MAX_N);
  }
}

TEST(Rings, UnknownNamesAndIdsFindNothing) {
  for (const char* name : {"", "sabe", "saber2"}) EXPECT_EQ(pqvp_ring_by_name(name), nullptr);
  EXPECT_EQ(pqvp_ring_by_id(0), nullptr);
  EXPECT_EQ(pqvp_ring_by_id(pqvp_ring_count() + 1), nullptr);
}

TEST(Rings, EveryQIsAPrimeOrAPowerOfTwo) {
  for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
    const pqvp_ring* ring = pqvp_ring_at(i);
    int factor = 2;
    while (ring->q % factor != 0) ++factor;
    EXPECT_EQ(pqvp_ring_q_is_prime(ring), factor == ring->q) << ring->name;
  }
}

TEST(Rings, FitTheProductThatTheirQSelects) {
  for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
    const pqvp_ring* ring = pqvp_ring_at(i);
    EXPECT_LE(ring->q, 1 << 13) << ring->name;
    EXPECT_TRUE(pqvp_ring_q_is_prime(ring) || ring->modulus != PQVP_TRINOMIAL) << ring->name;
  }
}

pqvp_ring_backend* backend_named(const std::string& name) {
  if (name == "avx2") return pqvp_ring_avx2_backend();
  return name == "portable" ? pqvp_ring_multiply_portable : pqvp_ring_multiply;
}

class RingProduct : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (backend_named(GetParam()) == nullptr) GTEST_SKIP() << "this machine has no AVX2";
  }

  /// Compares with schoolbook in every ring, with and without accumulation. Each argument gives a
  /// coefficient for a ring; what the product holds beforehand is drawn from `old`.
  static void check(auto small_of, auto large_of, auto old) {
    for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
      const pqvp_ring& ring = *pqvp_ring_at(i);
      for (const bool accumulate : {false, true}) {
        std::vector<std::int8_t> small(ring.n);
        std::vector<std::uint16_t> large(ring.n);
        std::vector<std::uint16_t> product(ring.n);
        std::generate(small.begin(), small.end(), [&] { return small_of(ring); });
        std::generate(large.begin(), large.end(), [&] { return large_of(ring); });
        std::generate(product.begin(), product.end(), [&] { return old(ring); });
        auto expected = product;

        pqvp_ring_schoolbook(&ring, expected.data(), small.data(), large.data(), accumulate);
        backend_named(GetParam())(&ring, product.data(), small.data(), large.data(), accumulate);
        ASSERT_EQ(product, expected) << ring.name << (accumulate ? ", accumulating" : "");
      }
    }
  }

  int between(int min, int max) { return std::uniform_int_distribution{min, max}(random_); }
  auto any_small() {
    return [this](const pqvp_ring& ring) { return between(ring.small_min, ring.small_max); };
  }
  auto any_large() {
    return [this](const pqvp_ring& ring) { return between(0, ring.q - 1); };
  }

 private:
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): failures must repeat
};

int lowest_small(const pqvp_ring& ring) { return ring.small_min; }
int highest_small(const pqvp_ring& ring) { return ring.small_max; }
int highest_large(const pqvp_ring& ring) { return ring.q - 1; }
int zero(const pqvp_ring& /*ring*/) { return 0; }

TEST_P(RingProduct, MatchesSchoolbookOnRandomOperands) {
  for (int round = 0; round < 4; ++round) check(any_small(), any_large(), any_large());
}

TEST_P(RingProduct, MatchesSchoolbookOnTheLargestSums) {
  check(highest_small, highest_large, highest_large);
  check(lowest_small, highest_large, zero);
}

TEST_P(RingProduct, MatchesSchoolbookOnMixedExtremes) {
  const auto small = [this](const pqvp_ring& ring) {
    return between(0, 1) == 0 ? ring.small_min : ring.small_max;
  };
  const auto large = [this](const pqvp_ring& ring) { return between(0, 1) * (ring.q - 1); };
  check(small, large, large);
}

TEST_P(RingProduct, IgnoresBitsAboveAPowerOfTwoQ) {
  const auto large = [this](const pqvp_ring& ring) {
    return between(0, pqvp_ring_q_is_prime(&ring) ? ring.q - 1 : 0xFFFF);
  };
  check(any_small(), large, any_large());
}

INSTANTIATE_TEST_SUITE_P(Backends, RingProduct, testing::Values("portable", "avx2", "chosen"),
                         [](const auto& test) { return test.param; });

}  // namespace
