// The codec, the compression and the kernels, each against its definition.

#include <gmock/gmock.h>

#include <cmath>
#include <memory>
#include <numeric>

#include "models/crypto/scloud/packing.h"
#include "models/crypto/scloud/scheme.h"
#include "tests/models/crypto/scloud/support.hpp"

namespace pqvp::scloud_test {
namespace {

using testing::ElementsAre;

const pqvp_scloud_level& level128 = pqvp_scloud_levels[0];

TEST(ScloudCodec, EncodesAWorkedExample) {
  Bytes message(16);
  std::iota(message.begin(), message.end(), 1);
  Entries row = encode(level128, message);
  row.resize(8);
  EXPECT_THAT(row, ElementsAre(512, 0, 512, 0, 1024, 512, 1024, 512));
}

TEST(ScloudCodec, TheFirstBitAddsOneToEveryRealPartOfItsGroup) {
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    Bytes message(level.message_bytes);
    message[0] = 1;
    Entries expected(std::size_t{level.mbar} * level.nbar);
    for (std::size_t slot = 0; slot < 32; slot += 2) expected[slot] = 4096 >> level.tau;
    EXPECT_EQ(encode(level, message), expected);
  }
}

/// Adds to each group an error of just under `norm`, spread over `slots` of its entries.
void disturb(const pqvp_scloud_level& level, Entries& matrix, double norm, std::size_t slots,
             std::mt19937& random) {
  for (std::size_t group = 0; group < level.groups; ++group) {
    std::array<double, 32> error{};
    for (std::size_t k = 0; k < slots; ++k)
      error.at(random() % 32) = static_cast<double>(random() % 1000) - 499.5;
    const double length =
        std::sqrt(std::inner_product(error.begin(), error.end(), error.begin(), 0.0));
    for (std::size_t s = 0; s < 32; ++s) {
      std::uint16_t& entry = matrix[32 * group + s];
      entry = (entry + static_cast<int>(error.at(s) * (norm - 0.01) / length)) & 4095;
    }
  }
}

TEST(ScloudCodec, CorrectsEveryErrorWithinTheRadius) {
  std::mt19937 random(1);
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    for (std::size_t trial = 0; trial < 1000; ++trial) {
      const Bytes message = random_bytes(random, level.message_bytes);
      Entries matrix = encode(level, message);
      disturb(level, matrix, 8192 >> level.tau, 1 + trial % 64, random);
      ASSERT_EQ(decode(level, matrix), message) << "level " << level.id << ", trial " << trial;
    }
  }
}

// The code of the first bit is a shortest vector, so half of it is exactly at the radius.
TEST(ScloudCodec, TheRadiusIsTight) {
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    const Bytes zero(level.message_bytes);
    Bytes one = zero;
    one[0] = 1;
    Entries halfway = encode(level, one);
    for (std::uint16_t& entry : halfway) entry /= 2;
    halfway[0] -= 1;
    EXPECT_EQ(decode(level, halfway), zero);
    halfway[0] += 2;
    EXPECT_EQ(decode(level, halfway), one);
  }
}

TEST(ScloudPacking, RoundsToTheNearestAndBreaksTiesAsDefined) {
  for (const unsigned bits : {7, 9, 10}) {
    const unsigned step = 4096 >> bits;
    for (unsigned x = 0; x < 4096; ++x) {
      const unsigned up = x / step + (2 * (x % step) >= step ? 1 : 0);
      const unsigned odd = 2 * (x % step) == step ? (x / step) | 1 : up;
      ASSERT_EQ(pqvp_scloud_round(x + 0xF000, bits), up % (1U << bits)) << x;
      ASSERT_EQ(pqvp_scloud_round_to_odd(x + 0xF000, bits), odd % (1U << bits)) << x;
    }
  }
}

TEST(ScloudDraw, GivesAWorkedExample) {
  Entries fields(64);
  pqvp_scloud_draw(&level128, fields.data(), PQVP_SCLOUD_TAG_A, Bytes(16).data(), 1, 2);
  fields.resize(4);
  EXPECT_THAT(fields, ElementsAre(8963, 15724, 4725, 12941));
}

class ScloudKernels : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (kernels_ == nullptr) GTEST_SKIP() << "this processor has no AVX2";
  }

  std::vector<pqvp_scloud_block> random_blocks(std::size_t count) {
    std::vector<pqvp_scloud_block> blocks(count);
    for (pqvp_scloud_block& block : blocks) {
      std::ranges::generate(block.cells, [&] { return static_cast<std::uint16_t>(random_()); });
    }
    return blocks;
  }

  std::unique_ptr<pqvp_scloud_secret> random_secret(std::size_t count, std::size_t length) {
    auto secret = std::make_unique<pqvp_scloud_secret>(count, length);
    for (auto& vector : secret->vectors) {
      std::ranges::generate(vector, [&] { return static_cast<std::int16_t>(random_() % 3 - 1); });
    }
    return secret;
  }

  const pqvp_scloud_kernels* kernels_ =
      GetParam() ? pqvp_scloud_avx2_kernels() : &pqvp_scloud_kernels_portable;
  std::mt19937 random_{2};
};

Entries cells_of(const std::vector<pqvp_scloud_block>& blocks) {
  Entries cells;
  for (const auto& block : blocks)
    cells.insert(cells.end(), std::begin(block.cells), std::end(block.cells));
  return cells;
}

Entries modulo_q(const std::vector<pqvp_scloud_block>& blocks) {
  Entries cells = cells_of(blocks);
  for (std::uint16_t& cell : cells) cell %= PQVP_SCLOUD_Q;
  return cells;
}

pqvp_scloud_block plain_draw(Bytes in, unsigned i, unsigned j, unsigned tag, unsigned level) {
  for (const unsigned byte : {i, i >> 8, j, j >> 8, tag, level}) in.push_back(byte & 255);
  Bytes out(112);
  pqvp_hash(PQVP_SHAKE256, out.data(), out.size(), in.data(), in.size());
  pqvp_scloud_block block{};
  for (unsigned bit = 0; bit < 896; ++bit)
    block.cells[bit / 14] |= (out[bit / 8] >> bit % 8 & 1) << bit % 14;
  return block;
}

TEST_P(ScloudKernels, DrawsAreShakeCutIntoFields) {
  for (unsigned count = 1; count <= 10; ++count) {
    const std::uint8_t tag = 1 + count % 5;
    const Bytes seed = random_bytes(random_, tag == PQVP_SCLOUD_TAG_A ? 16 : 32);
    const bool along_j = count % 2 == 0;
    std::vector<pqvp_scloud_block> blocks = random_blocks(count + 3);
    std::vector<pqvp_scloud_block> expected = blocks;
    for (unsigned k = 0; k < count; ++k) {
      expected[k] = plain_draw(seed, along_j ? 254 : 254 + k, along_j ? 40000 + k : 40000, tag, 3);
    }
    const pqvp_scloud_draws draws{seed.data(), 254 + (40000U << 16),
                                  along_j ? PQVP_SCLOUD_NEXT_J : PQVP_SCLOUD_NEXT_I, tag, 3};
    kernels_->draw(blocks.data(), count, &draws, nullptr);
    EXPECT_EQ(cells_of(blocks), cells_of(expected)) << count << " draws";
  }
}

TEST_P(ScloudKernels, TheRightProductIsTheSchoolbookOne) {
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    const auto s = random_secret(level.nbar, level.n);
    auto strip = random_blocks(level.n / 8);
    auto sums = random_blocks(2);
    auto expected = sums;
    const pqvp_scloud_matrix a = pqvp_scloud_matrix_in(strip.data(), 8, level.n);
    const pqvp_scloud_matrix b = pqvp_scloud_matrix_in(expected.data(), 8, level.nbar);
    for (std::size_t r = 0; r < 8; ++r) {
      for (std::size_t l = 0; l < level.nbar; ++l) {
        for (std::size_t k = 0; k < level.n; ++k)
          *pqvp_scloud_at(&b, r, l) += *pqvp_scloud_at(&a, r, k) * s->vectors[l][k];
      }
    }
    kernels_->multiply_right(sums.data(), strip.data(), s.get());
    EXPECT_EQ(modulo_q(sums), modulo_q(expected));
  }
}

TEST_P(ScloudKernels, TheLeftProductIsTheSchoolbookOne) {
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    const auto s = random_secret(level.mbar, level.m);
    const std::size_t first = level.m - 8;
    auto strip = random_blocks(level.n / 8);
    auto sums = random_blocks(2 * strip.size());
    auto expected = sums;
    const pqvp_scloud_matrix a = pqvp_scloud_matrix_in(strip.data(), 8, level.n);
    pqvp_scloud_matrix c = pqvp_scloud_matrix_in(expected.data(), level.mbar, level.n);
    for (std::size_t l = 0; l < level.mbar; ++l) {
      for (std::size_t k = 0; k < level.n; ++k) {
        for (std::size_t r = 0; r < 8; ++r)
          *pqvp_scloud_at(&c, l, k) += s->vectors[l][first + r] * *pqvp_scloud_at(&a, r, k);
      }
    }
    c.blocks = sums.data();
    kernels_->multiply_left(&c, s.get(), first, strip.data());
    EXPECT_EQ(modulo_q(sums), modulo_q(expected));
  }
}

TEST_P(ScloudKernels, TheLargestSumsDoNotSpillIntoTheirNeighbours) {
  for (const int sign : {-1, 1}) {
    const auto s = std::make_unique<pqvp_scloud_secret>(1, 8);
    std::ranges::fill(s->vectors[0], sign);
    pqvp_scloud_block block{};
    std::ranges::fill(block.cells, 0xFFFF);
    std::vector<pqvp_scloud_block> sums(1);
    kernels_->multiply_right(sums.data(), &block, s.get());
    Entries expected(64);
    for (std::size_t row = 0; row < 8; ++row) expected[8 * row] = (-8 * sign) & 4095;
    EXPECT_EQ(modulo_q(sums), expected);
  }
}

INSTANTIATE_TEST_SUITE_P(, ScloudKernels, testing::Bool(),
                         [](const auto& avx2) { return avx2.param ? "Avx2" : "Portable"; });

}  // namespace
}  // namespace pqvp::scloud_test
