/* Kyber's number-theoretic transform, mod x^256 + 1 and 3329. */
#ifndef PQVP_CRYPTO_KEM_NTT_H
#define PQVP_CRYPTO_KEM_NTT_H

#include "models/crypto/kem/arithmetic.h"

enum { KYBER_N = 256, KYBER_Q = 3329 };

/* x / q rounded down, for x < 2^31. */
PQVP_INLINE uint32_t kyber_quotient(uint32_t x) {
  return high_word(x, (uint32_t)((1ULL << 43) / KYBER_Q + 1)) >> 11;
}

/* x mod q, for x < 2^20. */
PQVP_INLINE uint16_t kyber_reduce(uint32_t x) {
  return (uint16_t)reduce_short(x, divisor_of(KYBER_Q));
}

/* The results are not reduced: they lie below 16q. */
void pqvp_ntt_small(uint16_t* out, const int8_t* in);
/* The same in place, from values below 2q. */
void pqvp_ntt(uint16_t* f);

/* From 12-bit values to [0, q), in place. */
void pqvp_ntt_inverse(uint16_t* f);

/* The sum of 2 to 4 products in the transform's domain, in [0, q). The terms' operands lie one
 * after another; `a` has 12-bit values, and `b` values below 16q. */
void pqvp_ntt_inner_product(uint16_t* out, const uint16_t* a, const uint16_t* b, size_t terms);

#endif
