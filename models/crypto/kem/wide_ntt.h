/* Products mod x^256 + 1 and a power of two, by a number-theoretic transform mod a prime of 27
 * bits. The prime is so large that a sum comes out as it would over the integers. */
#ifndef PQVP_CRYPTO_KEM_WIDE_NTT_H
#define PQVP_CRYPTO_KEM_WIDE_NTT_H

#include "models/crypto/words.h"

typedef struct {
  uint32_t at[256];
} pqvp_wide_transform;

void pqvp_wide_ntt_small(pqvp_wide_transform* out, const int8_t* in);

/* The sum of 1 to 4 products, mod 2^16. Over the integers, each of its coefficients must lie
 * between -2^25 and 2^25. */
void pqvp_wide_inner_product(uint16_t* sum, const pqvp_wide_transform* small,
                             const uint16_t* const* large, size_t terms);

#endif
