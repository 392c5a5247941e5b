/* Draws run four at a time, one in each 64-bit element. A product takes two rows at a time. */
#include <immintrin.h>

#include "models/crypto/hash/keccak_constants.h"
#include "models/crypto/scloud/kernels.h"
#include "models/crypto/words.h"

PQVP_INLINE __m256i rotate(__m256i x, int bits) {
  if (bits == 0) return x;
  /* A rotation by whole bytes is one shuffle instead of three operations. */
  if (bits % 8 == 0) {
    const __m256i bytes = _mm256_set1_epi64x(0x0706050403020100);
    const __m256i from =
        _mm256_sub_epi8(bytes, _mm256_set1_epi8((char)(bits / 8))) & _mm256_set1_epi8(7);
    const __m256i odd_elements = _mm256_setr_epi64x(0, 0x0808080808080808, 0, 0x0808080808080808);
    return _mm256_shuffle_epi8(x, from | odd_elements);
  }
  if (bits == 1) return _mm256_add_epi64(x, x) | _mm256_srli_epi64(x, 63);
  return _mm256_slli_epi64(x, bits) | _mm256_srli_epi64(x, 64 - bits);
}

/* One round, of which only the first `planes` are wanted. `parity` holds that of each column of
 * `in`, and then of `out`, which saves reading the state twice. */
PQVP_INLINE void keccak_round(__m256i* restrict out, const __m256i* restrict in,
                              __m256i* restrict parity, size_t round, size_t planes) {
  __m256i theta[5];
  PQVP_UNROLL(5)
  for (size_t x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
  PQVP_UNROLL(5)
  for (size_t y = 0; y < planes; ++y) {
    __m256i plane[5];
    PQVP_UNROLL(5)
    for (size_t x = 0; x < 5; ++x) {
      const size_t column = (x + 3 * y) % 5;
      plane[x] = rotate(in[column + 5 * x] ^ theta[column], rotations[column + 5 * x]);
    }
    PQVP_UNROLL(5)
    for (size_t x = 0; x < 5; ++x) {
      __m256i lane = plane[x] ^ _mm256_andnot_si256(plane[(x + 1) % 5], plane[(x + 2) % 5]);
      if (x + y == 0) lane ^= _mm256_set1_epi64x((long long)round_constants[round]);
      out[x + 5 * y] = lane;
      if (y != 0) lane ^= parity[x];
      parity[x] = lane;
    }
  }
}

/* Keccak-f[1600], as far as the first three planes, which hold a draw's output. */
static void permute(__m256i* state) {
  __m256i other[25];
  __m256i parity[5];
  PQVP_UNROLL(5)
  for (size_t x = 0; x < 5; ++x) {
    parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
  }
  for (size_t round = 0;; round += 2) {
    keccak_round(other, state, parity, round, 5);
    if (round == 22) break;
    keccak_round(state, other, parity, round + 1, 5);
  }
  keccak_round(state, other, parity, 23, 3);
}

/* Fields 4k to 4k + 3 of each output, widened to 16 bits. */
PQVP_INLINE __m256i four_fields(const __m256i* state, int k) {
  const int lane = 56 * k / 64;
  const int shift = 56 * k % 64;
  __m256i x = _mm256_srli_epi64(state[lane], shift);
  if (shift > 8) x |= _mm256_slli_epi64(state[lane + 1], 64 - shift);
  x = _mm256_blend_epi32(x, _mm256_slli_epi64(x, 4), 0xAA);
  x = _mm256_blend_epi16(x, _mm256_slli_epi32(x, 2), 0xAA);
  return x & _mm256_set1_epi16((1 << 14) - 1);
}

static void split_fields(pqvp_scloud_block* fields, size_t count, const __m256i* state) {
  PQVP_UNROLL(8)
  for (int row = 0; row < 8; ++row) {
    const __m256i left = four_fields(state, 2 * row);
    const __m256i right = four_fields(state, 2 * row + 1);
    const __m256i even = _mm256_unpacklo_epi64(left, right);
    const __m256i odd = _mm256_unpackhi_epi64(left, right);
    const __m128i rows[4] = {_mm256_castsi256_si128(even), _mm256_castsi256_si128(odd),
                             _mm256_extracti128_si256(even, 1), _mm256_extracti128_si256(odd, 1)};
    PQVP_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) {
      if (k < count) _mm_storeu_si128((__m128i*)fields[k].cells + row, rows[k]);
    }
  }
}

static void draw(pqvp_scloud_block* fields, size_t count, const pqvp_scloud_draws* draws,
                 const pqvp_hash_backend* hash) {
  (void)hash;
  const size_t seed_lanes = pqvp_scloud_seed_bytes(draws) / 8;
  const long long step = draws->step;
  /* The index, the tag, the level and SHAKE's first byte of padding share a lane. */
  __m256i suffix = _mm256_add_epi64(
      _mm256_set1_epi64x(draws->index | (draws->tag | draws->level << 8 | 0x1FLL << 16) << 32),
      _mm256_setr_epi64x(0, step, 2 * step, 3 * step));
  for (size_t done = 0; done < count; done += 4) {
    __m256i state[25];
    PQVP_UNROLL(25)
    for (size_t i = 0; i < 25; ++i) state[i] = _mm256_setzero_si256();
    for (size_t i = 0; i < seed_lanes; ++i) {
      state[i] = _mm256_broadcastq_epi64(_mm_loadu_si64(draws->seed + 8 * i));
    }
    state[seed_lanes] = suffix;
    state[16] = _mm256_set1_epi64x(INT64_MIN); /* the last bit of the rate */
    permute(state);
    split_fields(fields + done, count - done, state);
    suffix = _mm256_add_epi64(suffix, _mm256_set1_epi64x(4 * step));
  }
}

/* Rows 2k and 2k + 1 of a block, times entries that are -1, 0 or 1. */
PQVP_INLINE __m256i two_rows_times(const pqvp_scloud_block* block, size_t k, __m256i ternary) {
  return _mm256_sign_epi16(_mm256_loadu_si256((const __m256i*)block->cells + k), ternary);
}

static void multiply_right(pqvp_scloud_block* sums, const pqvp_scloud_block* strip,
                           const pqvp_scloud_secret* secret) {
  for (size_t l = 0; l < secret->count; ++l) {
    __m256i terms[4] = {0};
    for (size_t j = 0; j < secret->length / 8; ++j) {
      const __m256i s =
          _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i*)secret->vectors[l] + j));
      PQVP_UNROLL(4)
      for (size_t k = 0; k < 4; ++k)
        terms[k] = _mm256_add_epi16(terms[k], two_rows_times(&strip[j], k, s));
    }
    const __m256i pairs = _mm256_hadd_epi16(_mm256_hadd_epi16(terms[0], terms[1]),
                                            _mm256_hadd_epi16(terms[2], terms[3]));
    uint16_t rows[2][8]; /* row r is at [r % 2][r / 2] */
    _mm256_storeu_si256((__m256i*)rows, _mm256_hadd_epi16(pairs, pairs));
    for (size_t r = 0; r < 8; ++r) sums[l / 8].cells[8 * r + l % 8] += rows[r % 2][r / 2];
  }
}

static void multiply_left(const pqvp_scloud_matrix* sums, const pqvp_scloud_secret* secret,
                          size_t first, const pqvp_scloud_block* strip) {
  const size_t blocks = sums->stride;
  for (size_t l = 0; l < secret->count; ++l) {
    const int16_t* const entries = &secret->vectors[l][first];
    __m256i s[4];
    PQVP_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) {
      s[k] = _mm256_setr_m128i(_mm_set1_epi16(entries[2 * k]), _mm_set1_epi16(entries[2 * k + 1]));
    }
    pqvp_scloud_block* const out = sums->blocks + l / 8 * blocks;
    for (size_t j = 0; j < blocks; ++j) {
      __m256i terms = two_rows_times(&strip[j], 0, s[0]);
      PQVP_UNROLL(3)
      for (size_t k = 1; k < 4; ++k)
        terms = _mm256_add_epi16(terms, two_rows_times(&strip[j], k, s[k]));
      const __m128i sum =
          _mm_add_epi16(_mm256_castsi256_si128(terms), _mm256_extracti128_si256(terms, 1));
      __m128i* const row = (__m128i*)out[j].cells + l % 8;
      _mm_storeu_si128(row, _mm_add_epi16(_mm_loadu_si128(row), sum));
    }
  }
}

const pqvp_scloud_kernels pqvp_scloud_kernels_avx2 = {4, draw, multiply_right, multiply_left};
