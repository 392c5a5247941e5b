/* The Hankel product where q is a prime below 2^13, in sums that are exact in 32 bits. Two levels
 * of Karatsuba leave nine products of a quarter the size.
 *
 * Each back end includes this file, so that these loops are vectorised for its instruction set,
 * and defines karatsuba_base. */
#ifndef PQVP_CRYPTO_HANKEL_KARATSUBA_H
#define PQVP_CRYPTO_HANKEL_KARATSUBA_H

#include "models/crypto/hankel_matrix.h"

/* Each doubles the vector's range, and 4 * (2^13 - 1) just fits 16 bits. */
enum { KARATSUBA_LEVELS = 2 };

/* out += H w. `out` and `w` have `size` entries, and `h` has twice as many. */
static void karatsuba_base(int32_t* restrict out, const int16_t* restrict h,
                           const int16_t* restrict w, size_t size);

/* As karatsuba_base, using 3 * size / 2 entries of scratch a level. In halves, H w is
 *   H1 (w0 + w1) + (H0 - H1) w0   above   H1 (w0 + w1) + (H2 - H1) w1. */
/* NOLINTNEXTLINE(misc-no-recursion): at most KARATSUBA_LEVELS deep */
static void karatsuba_split(int32_t* restrict out, const int16_t* restrict h,
                            const int16_t* restrict w, size_t size, int16_t* restrict scratch,
                            unsigned levels) {
  if (levels == 0) {
    karatsuba_base(out, h, w, size);
    return;
  }
  const size_t half = size / 2;
  int32_t* const lower = out + half;
  int16_t* const sum = scratch;
  int16_t* const difference = sum + half;
  int16_t* const rest = difference + size;

  /* The lower half gains what the upper half gains, so the shared product needs no buffer. */
  for (size_t i = 0; i < half; ++i) sum[i] = (int16_t)(w[i] + w[half + i]);
  for (size_t i = 0; i < half; ++i) lower[i] -= out[i];
  karatsuba_split(out, h + half, sum, half, rest, levels - 1);
  for (size_t i = 0; i < half; ++i) lower[i] += out[i];

  for (size_t i = 0; i < size; ++i) difference[i] = (int16_t)(h[i] - h[half + i]);
  karatsuba_split(out, difference, w, half, rest, levels - 1);

  for (size_t i = 0; i < size; ++i) difference[i] = (int16_t)(h[size + i] - h[half + i]);
  karatsuba_split(lower, difference, w + half, half, rest, levels - 1);
}

/* Barrett reduction of sums that lie within 2555 q of zero, as those of every prime ring do. The
 * estimate of x / q is short by less than x / 2^26 + 2^10 / q, which is below 1. */
static void karatsuba_reduce(uint16_t* restrict product, const int32_t* restrict sums, size_t n,
                             uint32_t q) {
  const uint32_t reciprocal = (UINT32_C(1) << 26) / q;
  for (size_t i = 0; i < n; ++i) {
    const uint32_t x = (uint32_t)sums[i] + (q << 12);
    const uint32_t quotient = ((x >> 10) * reciprocal) >> 16;
    const uint32_t excess = x - quotient * q - q;
    product[i] = (uint16_t)(excess + (q & (0U - (excess >> 31))));
  }
}

static void karatsuba_multiply(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                               const uint16_t* large, bool accumulate) {
  _Alignas(32) int32_t sums[HANKEL_MAX];
  _Alignas(32) int16_t h[2 * HANKEL_MAX];
  _Alignas(32) int16_t w[HANKEL_MAX];
  _Alignas(32) int16_t scratch[3 * HANKEL_MAX / 2 + 3 * HANKEL_MAX / 4];
  const size_t n = ring->n;
  const size_t size = hankel_size(n);

  hankel_matrix(ring, h, small);
  hankel_vector(w, large, n);
  const size_t carried = accumulate ? n : 0;
  for (size_t i = 0; i < carried; ++i) sums[i] = product[i];
  for (size_t i = carried; i < size; ++i) sums[i] = 0;

  karatsuba_split(sums, h, w, size, scratch, KARATSUBA_LEVELS);

  if (ring->modulus == PQVP_TRINOMIAL) {
    /* The matrix adds x^(n-1+i) into x^i, as x^n = x + 1 asks, but x^(n-1) does not wrap. */
    int32_t top = 0;
    for (size_t i = 0; i < n; ++i) top += small[i] * w[i];
    sums[0] -= top;
  }

  karatsuba_reduce(product, sums, n, ring->q);
}

#endif
