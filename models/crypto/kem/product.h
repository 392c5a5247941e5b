/* Ring products for the schemes without an NTT: on the back end, or by Toom-Cook. */
#ifndef PQVP_CRYPTO_KEM_PRODUCT_H
#define PQVP_CRYPTO_KEM_PRODUCT_H

#include "models/crypto/kem/kem.h"

/* As pqvp_product_backend's `multiply`. Only a ring mod x^256 + 1 takes more than one term, and at
 * most four. If `with` is NULL or has no multiplier, software does it, and `small` may be up to
 * twice the ring's range. */
void pqvp_kem_multiply_sum(const pqvp_backends* with, const pqvp_ring* ring, uint16_t* sum,
                           const int8_t* const* small, const uint16_t* const* large, size_t terms);

static inline void pqvp_kem_multiply(const pqvp_backends* with, const pqvp_ring* ring,
                                     uint16_t* product, const int8_t* small,
                                     const uint16_t* large) {
  pqvp_kem_multiply_sum(with, ring, product, &small, &large, 1);
}

/* A sum of large x large products, in software, for a q that is a power of two. */
void pqvp_kem_multiply_large(const pqvp_ring* ring, uint16_t* sum, const uint16_t* const* a,
                             const uint16_t* const* b, size_t terms);

#endif
