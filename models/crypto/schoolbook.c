#include "models/crypto/schoolbook.h"

void pqvp_ring_schoolbook(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                          const uint16_t* large, bool accumulate) {
  const size_t n = ring->n;
  const int32_t q = ring->q;

  /* With one operand backwards, each sum is a dot product that a compiler can vectorise. */
  int16_t a[PQVP_RING_MAX_N];
  int16_t b_backwards[PQVP_RING_MAX_N];
  for (size_t i = 0; i < n; ++i) {
    a[i] = (int16_t)small[i];
    b_backwards[n - 1 - i] = (int16_t)large[i]; /* if it wraps, q is a power of two */
  }

  /* The product over the integers: full[k] is the sum of a[i] * b[k - i]. */
  int32_t full[2 * PQVP_RING_MAX_N];
  for (size_t k = 0; k + 1 < 2 * n; ++k) {
    const size_t end = k < n ? k + 1 : n;
    int32_t sum = 0;
    for (size_t i = k < n ? 0 : k + 1 - n; i < end; ++i) sum += a[i] * b_backwards[n - 1 + i - k];
    full[k] = sum;
  }

  /* x^(n+i) = x^n * x^i, and x^n is -1, 1 or x + 1. */
  for (size_t i = 0; i + 1 < n; ++i) {
    full[i] += ring->modulus == PQVP_NEGACYCLIC ? -full[n + i] : full[n + i];
    if (ring->modulus == PQVP_TRINOMIAL) full[i + 1] += full[n + i];
  }

  for (size_t i = 0; i < n; ++i) {
    const int32_t sum = full[i] + (accumulate ? product[i] : 0);
    product[i] = (uint16_t)((sum % q + q) % q);
  }
}
