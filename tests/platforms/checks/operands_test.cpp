#include "platforms/workloads/operands.hpp"

#include <gmock/gmock.h>

#include <random>

#include "models/crypto/schoolbook.h"
#include "platforms/workloads/fourier_product.hpp"

namespace pqvp {
namespace {

TEST(Operands, AreThoseOfTheStandardsTwister) {
  Random random(7 + (5ULL << 32U), "ab");
  std::seed_seq key{int{'a'}, int{'b'}, 7, 5};
  std::mt19937_64 twister(key);
  const auto next = [&](int min, int max) {
    return min + static_cast<int>(__uint128_t{twister()} * (max - min + 1) >> 64U);
  };
  for (std::size_t r = 0; r < pqvp_ring_count(); ++r) {
    const pqvp_ring& ring = *pqvp_ring_at(r);
    ASSERT_EQ(random.between(-3, 99), next(-3, 99));  // so that some pairs lie across two states
    const Operands operands = random_operands(ring, random);
    for (std::size_t i = 0; i < ring.n; ++i) {
      ASSERT_EQ(operands.small[i], next(ring.small_min, ring.small_max));
      ASSERT_EQ(operands.large[i], next(0, ring.q - 1));
    }
  }
}

TEST(FourierProduct, IsTheSchoolbookProductInEveryRing) {
  Random random(1, "fourier");
  for (std::size_t r = 0; r < pqvp_ring_count(); ++r) {
    const pqvp_ring& ring = *pqvp_ring_at(r);
    std::vector<std::uint16_t> sum(ring.n);
    std::vector<std::uint16_t> expected(ring.n);
    for (int kind = 0; kind < 12; ++kind) {
      Operands operands =
          kind < 8 ? extreme_operands(ring, random, kind) : random_operands(ring, random);
      if (!pqvp_ring_q_is_prime(&ring) && kind % 4 == 0) {
        for (auto& coefficient : operands.large) coefficient |= -ring.q;  // bits that are ignored
      }
      add_fourier_product(sum, operands);
      pqvp_ring_schoolbook(&ring, expected.data(), operands.small.data(), operands.large.data(),
                           true);
      ASSERT_EQ(sum, expected) << ring.name << ", kind " << kind;
    }
  }
}

}  // namespace
}  // namespace pqvp
