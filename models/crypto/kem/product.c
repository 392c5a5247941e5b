#include "models/crypto/kem/product.h"

#include "models/crypto/activity.h"
#include "models/crypto/kem/arithmetic.h"
#include "models/crypto/kem/toom.h"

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

/* `words` holds the first operand and then the second. */
static void multiply_words(const pqvp_ring* ring, uint16_t* out, uint32_t* words, size_t size) {
  const size_t n = ring->n;
  const uint32_t mask = ring->q - 1U;
  pqvp_toom_multiply(words, words, words + size, size);
  if (ring->modulus == PQVP_TRINOMIAL) {
    fold_trinomial(ring, out, words);
    return;
  }
  const uint32_t sign = ring->modulus == PQVP_CYCLIC ? 1 : UINT32_MAX;
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) out[i] = (uint16_t)((words[i] + sign * words[n + i]) & mask);
}

void pqvp_kem_multiply(const pqvp_backends* with, const pqvp_ring* ring, uint16_t* product,
                       const int8_t* small, const uint16_t* large) {
  if (with != NULL && with->product.multiply != NULL) {
    with->product.multiply(with->product.context, ring, product, &small, &large, 1);
    return;
  }
  PQVP_ENTER(PQVP_MULTIPLYING);
  const size_t size = pqvp_toom_size(ring->n);
  uint32_t words[2 * size];
  widen_small(words, size, small, ring->n);
  widen_large(ring, words + size, size, large);
  multiply_words(ring, product, words, size);
  PQVP_LEAVE();
}

void pqvp_kem_multiply_large(const pqvp_ring* ring, uint16_t* product, const uint16_t* a,
                             const uint16_t* b) {
  PQVP_ENTER(PQVP_MULTIPLYING);
  const size_t size = pqvp_toom_size(ring->n);
  uint32_t words[2 * size];
  widen_large(ring, words, size, a);
  widen_large(ring, words + size, size, b);
  multiply_words(ring, product, words, size);
  PQVP_LEAVE();
}
