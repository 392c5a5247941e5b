#include "models/crypto/kem/product.h"

#include "models/crypto/activity.h"
#include "models/crypto/kem/arithmetic.h"
#include "models/crypto/kem/toom.h"

static bool wraps_itself(const pqvp_ring* ring) { return ring->n == 256; }

static size_t padded_size(const pqvp_ring* ring) {
  return wraps_itself(ring) ? ring->n : pqvp_toom_size(ring->n);
}

static void pad(uint32_t* words, size_t n, size_t size) {
  for (size_t i = n; i < size; ++i) words[i] = 0;
}

static void widen_small(uint32_t* words, size_t size, const int8_t* small, size_t n) {
  PQVP_UNROLL(8)
  for (size_t i = 0; i < n; ++i) words[i] = (uint32_t)small[i];
  pad(words, n, size);
}

static void widen_large(const pqvp_ring* ring, uint32_t* words, size_t size,
                        const uint16_t* large) {
  const size_t n = ring->n;
  const uint32_t q = ring->q;
  if (pqvp_ring_q_is_prime(ring)) {
    /* Centred, so that the product over the integers fits the bits that Toom-Cook keeps. */
    PQVP_UNROLL(4)
    for (size_t i = 0; i < n; ++i) words[i] = (uint32_t)centre(large[i], q);
  } else {
    PQVP_UNROLL(8)
    for (size_t i = 0; i < n; ++i) words[i] = large[i];
  }
  pad(words, n, size);
}

/* x^(n + i) is x^i + x^(i + 1). */
static void fold_trinomial(const pqvp_ring* ring, uint16_t* out, const uint32_t* words) {
  const size_t n = ring->n;
  const unsigned bits = PQVP_TOOM_BITS + (n > PQVP_TOOM_DEEP_SIZE ? 3 : 0);
  const pqvp_divisor q = divisor_of(ring->q);
  const int32_t above_any_sum = ring->q << 14;
  int32_t previous = 0;
  PQVP_UNROLL(2)
  for (size_t i = 0; i < n; ++i) {
    const int32_t high = sign_extend(words[n + i], bits);
    const int32_t sum = sign_extend(words[i], bits) + high + previous + above_any_sum;
    out[i] = (uint16_t)divide((uint32_t)sum, q).remainder;
    previous = high;
  }
}

/* `words` holds the first operands and then the second ones. */
static void multiply_words(const pqvp_ring* ring, uint16_t* out, uint32_t* words, size_t size,
                           size_t terms) {
  const size_t n = ring->n;
  const uint32_t mask = ring->q - 1U;
  if (wraps_itself(ring)) {
    pqvp_toom_negacyclic(words, words, words + terms * size, terms);
    PQVP_UNROLL(8)
    for (size_t i = 0; i < n; ++i) out[i] = (uint16_t)(words[i] & mask);
    return;
  }
  pqvp_toom_multiply(words, words, words + size, size);
  if (ring->modulus == PQVP_TRINOMIAL) {
    fold_trinomial(ring, out, words);
    return;
  }
  const uint32_t sign = ring->modulus == PQVP_CYCLIC ? 1 : UINT32_MAX;
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) out[i] = (uint16_t)((words[i] + sign * words[n + i]) & mask);
}

void pqvp_kem_multiply_sum(const pqvp_backends* with, const pqvp_ring* ring, uint16_t* sum,
                           const int8_t* const* small, const uint16_t* const* large, size_t terms) {
  if (with != NULL && with->product.multiply != NULL) {
    with->product.multiply(with->product.context, ring, sum, small, large, terms);
    return;
  }
  PQVP_ENTER(PQVP_MULTIPLYING);
  const size_t size = padded_size(ring);
  uint32_t words[2 * terms * size];
  for (size_t t = 0; t < terms; ++t) {
    widen_small(words + t * size, size, small[t], ring->n);
    widen_large(ring, words + (terms + t) * size, size, large[t]);
  }
  multiply_words(ring, sum, words, size, terms);
  PQVP_LEAVE();
}

void pqvp_kem_multiply_large(const pqvp_ring* ring, uint16_t* sum, const uint16_t* const* a,
                             const uint16_t* const* b, size_t terms) {
  PQVP_ENTER(PQVP_MULTIPLYING);
  const size_t size = padded_size(ring);
  uint32_t words[2 * terms * size];
  for (size_t t = 0; t < terms; ++t) {
    widen_large(ring, words + t * size, size, a[t]);
    widen_large(ring, words + (terms + t) * size, size, b[t]);
  }
  multiply_words(ring, sum, words, size, terms);
  PQVP_LEAVE();
}
