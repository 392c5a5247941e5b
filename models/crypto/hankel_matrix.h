/* The ring product as a Hankel matrix times a vector: out[i] = sum over j of h[i + j] * w[j].
 *
 * The matrix is the small operand with the ring's modulus folded in, and the vector is the large
 * operand backwards. Both are padded with zeros to a size that splits into quarters of whole tiles.
 */
#ifndef PQVP_CRYPTO_HANKEL_MATRIX_H
#define PQVP_CRYPTO_HANKEL_MATRIX_H

#include "models/crypto/ring.h"

enum {
  HANKEL_TILE = 64,
  HANKEL_GRAIN = 4 * HANKEL_TILE,
  HANKEL_MAX = (PQVP_RING_MAX_N + HANKEL_GRAIN - 1) / HANKEL_GRAIN * HANKEL_GRAIN
};

static inline size_t hankel_size(size_t n) {
  size_t size = HANKEL_GRAIN;
  while (size < n) size += HANKEL_GRAIN;
  return size;
}

/* h[n - 1 + d] is what large[j] is multiplied by on its way into product[j + d]. */
static inline void hankel_matrix(const pqvp_ring* ring, int16_t* restrict h,
                                 const int8_t* restrict small) {
  const size_t n = ring->n;
  const size_t size = hankel_size(n);
  const int16_t wrap = ring->modulus == PQVP_NEGACYCLIC ? -1 : 1;
  for (size_t i = 0; i + 1 < n; ++i) h[i] = (int16_t)(wrap * small[i + 1]);
  for (size_t i = 0; i < n; ++i) h[n - 1 + i] = (int16_t)small[i];
  for (size_t i = 2 * n - 1; i < 2 * size; ++i) h[i] = 0;
  if (ring->modulus == PQVP_TRINOMIAL) {
    for (size_t i = 0; i < n; ++i) h[i] = (int16_t)(h[i] + small[i]);
  }
}

static inline void hankel_vector(int16_t* restrict w, const uint16_t* restrict large, size_t n) {
  const size_t size = hankel_size(n);
  for (size_t i = 0; i < n; ++i) w[i] = (int16_t)large[n - 1 - i];
  for (size_t i = n; i < size; ++i) w[i] = 0;
}

#endif
