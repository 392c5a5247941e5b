#include <immintrin.h>

#include "models/crypto/hankel_karatsuba.h"
#include "models/crypto/hankel_toom.h"
#include "models/crypto/ring_backends.h"

enum {
  BLOCK = 16, /* 16-bit entries in a register */
  BLOCKS = HANKEL_TILE / BLOCK
};

/* A tile's sums. One multiply-add covers two columns of every other row, so even and odd rows are
 * summed apart. */
typedef struct {
  __m256i even[BLOCKS];
  __m256i odd[BLOCKS];
} tile_sums;

static inline __m256i load(const void* from) { return _mm256_loadu_si256((const __m256i*)from); }

static inline void add_into(int32_t* to, __m256i values) {
  _mm256_storeu_si256((__m256i*)to, _mm256_add_epi32(load(to), values));
}

/* Adds the first two columns of each block of a tile. Blocks on one antidiagonal are equal, so each
 * load of the matrix feeds up to four multiplications. */
static inline void add_column_pairs(tile_sums* sums, const int16_t* h, const int16_t* w) {
  __m256i pairs[BLOCKS];
#pragma GCC unroll 4
  for (size_t column = 0; column < BLOCKS; ++column) {
    pairs[column] = _mm256_broadcastd_epi32(_mm_loadu_si32(w + BLOCK * column));
  }
#pragma GCC unroll 7
  for (size_t diagonal = 0; diagonal < 2 * BLOCKS - 1; ++diagonal) {
    const __m256i even = load(h + BLOCK * diagonal);
    const __m256i odd = load(h + BLOCK * diagonal + 1);
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCKS; ++row) {
      if (row > diagonal || diagonal - row >= BLOCKS) continue;
      const __m256i pair = pairs[diagonal - row];
      sums->even[row] = _mm256_add_epi32(sums->even[row], _mm256_madd_epi16(even, pair));
      sums->odd[row] = _mm256_add_epi32(sums->odd[row], _mm256_madd_epi16(odd, pair));
      /* Left to itself the compiler forms all products first, and runs out of registers. */
      __asm__("" : "+x"(sums->even[row]), "+x"(sums->odd[row]));
    }
  }
}

static void karatsuba_base(int32_t* restrict out, const int16_t* restrict h,
                           const int16_t* restrict w, size_t size) {
  for (size_t i = 0; i < size; i += HANKEL_TILE) {
    tile_sums sums;
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCKS; ++row)
      sums.even[row] = sums.odd[row] = _mm256_setzero_si256();
    for (size_t j = 0; j < size; j += HANKEL_TILE) {
#pragma GCC unroll 1
      for (size_t k = j; k < j + BLOCK; k += 2) add_column_pairs(&sums, h + i + k, w + k);
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCKS; ++row) {
      const __m256i low = _mm256_unpacklo_epi32(sums.even[row], sums.odd[row]);
      const __m256i high = _mm256_unpackhi_epi32(sums.even[row], sums.odd[row]);
      int32_t* const block = out + i + BLOCK * row;
      add_into(block, _mm256_permute2x128_si256(low, high, 0x20));
      add_into(block + BLOCK / 2, _mm256_permute2x128_si256(low, high, 0x31));
    }
  }
}

/* As add_column_pairs, for one column of each block and 16-bit sums. */
static inline void add_columns(__m256i sums[BLOCKS], const uint16_t* h, const uint32_t* w) {
  __m256i entries[BLOCKS];
#pragma GCC unroll 4
  for (size_t column = 0; column < BLOCKS; ++column) {
    entries[column] = _mm256_set1_epi32((int32_t)w[BLOCK * column]);
  }
#pragma GCC unroll 7
  for (size_t diagonal = 0; diagonal < 2 * BLOCKS - 1; ++diagonal) {
    __m256i block = load(h + BLOCK * diagonal);
    __asm__("" : "+x"(block)); /* or each multiplication loads it again */
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCKS; ++row) {
      if (row > diagonal || diagonal - row >= BLOCKS) continue;
      sums[row] = _mm256_add_epi16(sums[row], _mm256_mullo_epi16(block, entries[diagonal - row]));
      __asm__("" : "+x"(sums[row]));
    }
  }
}

static void toom_base(uint16_t* restrict out, const uint16_t* restrict h,
                      const uint32_t* restrict w, size_t size) {
  for (size_t i = 0; i < size; i += HANKEL_TILE) {
    __m256i sums[BLOCKS];
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCKS; ++row) sums[row] = _mm256_setzero_si256();
    for (size_t j = 0; j < size; j += HANKEL_TILE) {
#pragma GCC unroll 1
      for (size_t k = j; k < j + BLOCK; ++k) add_columns(sums, h + i + k, w + k);
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCKS; ++row) {
      _mm256_storeu_si256((__m256i*)(out + i + BLOCK * row), sums[row]);
    }
  }
}

void pqvp_ring_multiply_avx2(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                             const uint16_t* large, bool accumulate) {
  (pqvp_ring_q_is_prime(ring) ? karatsuba_multiply : toom_multiply)(ring, product, small, large,
                                                                    accumulate);
}
