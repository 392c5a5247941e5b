/* The Hankel product where q is a power of two up to 2^13, in sums that wrap at 16 bits.
 *
 * It is Toom-Cook in four parts, transposed: seven products of a quarter the size. For each of the
 * points 0, 1, -1, 2, -2, 1/2 and infinity, the vector's quarters are evaluated there, and the
 * matrix's seven blocks are summed with the coefficients of that point's Lagrange polynomial.
 * Quarter i of the result is the sum of the products, each times its point to the power i. The
 * Lagrange denominators hold at most three factors of two, which the three spare bits pay for.
 *
 * Each back end includes this file, and defines toom_base. */
#ifndef PQVP_CRYPTO_HANKEL_TOOM_H
#define PQVP_CRYPTO_HANKEL_TOOM_H

#include "models/crypto/hankel_matrix.h"

enum { TOOM_POINTS = 7, TOOM_MAX = HANKEL_MAX / 4, TOOM_SPARE_BITS = 3 };

/* out = H w. `out` and `w` have `size` entries, and `h` has twice as many. Each word of `w` holds
 * its entry twice, since a word is cheaper to broadcast than a half. */
static void toom_base(uint16_t* restrict out, const uint16_t* restrict h,
                      const uint32_t* restrict w, size_t size);

/* All the Lagrange polynomials but that of 1/2 have the factor 1 - 2x, which `g` takes out. */
static inline void toom_matrices(uint16_t to[restrict TOOM_POINTS][2 * TOOM_MAX],
                                 const uint16_t* restrict h, size_t quarter) {
  for (size_t i = 0; i < 2 * quarter; ++i) {
    uint16_t g[6];
    for (size_t k = 0; k < 6; ++k) {
      g[k] = (uint16_t)(h[i + k * quarter] - 2 * h[i + (k + 1) * quarter]);
    }
    const uint16_t even = (uint16_t)(g[4] - g[2]);
    const uint16_t odd = (uint16_t)(g[3] - g[1]);
    const uint16_t even_at_one = (uint16_t)(g[4] - 4 * g[2]);
    const uint16_t odd_at_one = (uint16_t)(g[3] - 4 * g[1]);
    const uint16_t middle = h[i + 3 * quarter];
    to[0][i] = (uint16_t)(even - 4 * (g[2] - g[0]));
    to[1][i] = (uint16_t)(even_at_one + odd_at_one);
    to[2][i] = (uint16_t)(even_at_one - odd_at_one);
    to[3][i] = (uint16_t)(even + 2 * odd);
    to[4][i] = (uint16_t)(even - 2 * odd);
    to[5][i] = (uint16_t)(4 * (middle - h[i + quarter]) + middle - h[i + 5 * quarter]);
    to[6][i] = (uint16_t)(4 * odd + g[3] - g[5]);
  }
}

static inline uint32_t toom_twice(uint16_t value, uint16_t factor) {
  const uint16_t entry = (uint16_t)((uint32_t)value * factor);
  return entry | (uint32_t)entry << 16;
}

/* The factors are 8 over the Lagrange denominators 4, 6, -18, -72, 120, -90 and 2, modulo 2^16. */
static inline void toom_vectors(uint32_t to[restrict TOOM_POINTS][TOOM_MAX],
                                const uint16_t* restrict w, size_t quarter) {
  enum { THIRD = 43691, NINTH = 36409, FIFTEENTH = 61167, FORTY_FIFTH = 20389 };
  for (size_t i = 0; i < quarter; ++i) {
    const uint16_t w0 = w[i];
    const uint16_t w1 = w[i + quarter];
    const uint16_t w2 = w[i + 2 * quarter];
    const uint16_t w3 = w[i + 3 * quarter];
    const uint16_t even = (uint16_t)(w0 + 4 * w2);
    const uint16_t odd = (uint16_t)(2 * (w1 + 4 * w3));
    to[0][i] = toom_twice(w0, 2);
    to[1][i] = toom_twice((uint16_t)(w0 + w2 + (w1 + w3)), (uint16_t)(4 * THIRD));
    to[2][i] = toom_twice((uint16_t)(w0 + w2 - (w1 + w3)), (uint16_t)(-4 * NINTH));
    to[3][i] = toom_twice((uint16_t)(even + odd), (uint16_t)-NINTH);
    to[4][i] = toom_twice((uint16_t)(even - odd), FIFTEENTH);
    to[5][i] = toom_twice((uint16_t)(8 * w0 + 4 * w1 + 2 * w2 + w3), (uint16_t)(-4 * FORTY_FIFTH));
    to[6][i] = toom_twice(w3, 4);
  }
}

/* Gives eight times the sums. */
static inline void toom_combine(uint16_t* restrict out, uint16_t at[restrict TOOM_POINTS][TOOM_MAX],
                                size_t quarter) {
  for (size_t i = 0; i < quarter; ++i) {
    const uint16_t even_at_one = (uint16_t)(at[1][i] + at[2][i]);
    const uint16_t odd_at_one = (uint16_t)(at[1][i] - at[2][i]);
    const uint16_t even = (uint16_t)(at[3][i] + at[4][i]);
    const uint16_t odd = (uint16_t)(at[3][i] - at[4][i]);
    out[i] = (uint16_t)(even_at_one + even + 8 * at[5][i] + at[0][i]);
    out[i + quarter] = (uint16_t)(odd_at_one + 2 * odd + 4 * at[5][i]);
    out[i + 2 * quarter] = (uint16_t)(even_at_one + 4 * even + 2 * at[5][i]);
    out[i + 3 * quarter] = (uint16_t)(odd_at_one + 8 * odd + at[5][i] + at[6][i]);
  }
}

/* No ring with such a q has the trinomial modulus. */
static void toom_multiply(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                          const uint16_t* large, bool accumulate) {
  _Alignas(64) uint16_t matrices[TOOM_POINTS][2 * TOOM_MAX];
  _Alignas(32) uint32_t vectors[TOOM_POINTS][TOOM_MAX];
  _Alignas(32) uint16_t products[TOOM_POINTS][TOOM_MAX];
  _Alignas(32) int16_t h[2 * HANKEL_MAX];
  _Alignas(32) uint16_t line[HANKEL_MAX];
  const size_t n = ring->n;
  const size_t quarter = hankel_size(n) / 4;

  hankel_matrix(ring, h, small);
  hankel_vector((int16_t*)line, large, n);
  toom_matrices(matrices, (const uint16_t*)h, quarter);
  toom_vectors(vectors, line, quarter);
  for (size_t point = 0; point < TOOM_POINTS; ++point) {
    toom_base(products[point], matrices[point], vectors[point], quarter);
  }
  toom_combine(line, products, quarter);

  const uint16_t mask = (uint16_t)(ring->q - 1);
  const uint16_t kept = accumulate ? mask : 0;
  for (size_t i = 0; i < n; ++i) {
    product[i] = (uint16_t)(((line[i] >> TOOM_SPARE_BITS) + (product[i] & kept)) & mask);
  }
}

#endif
