/* Ring products for NTRU, NTRU Prime and binary Ring-LWE: on the back end, or by Toom-Cook. */
#ifndef PQVP_CRYPTO_KEM_PRODUCT_H
#define PQVP_CRYPTO_KEM_PRODUCT_H

#include "models/crypto/kem/kem.h"

/* As pqvp_product_backend's `multiply`, for one term. If `with` is NULL or has no multiplier,
 * software does it, and `small` may be up to twice the ring's range. */
void pqvp_kem_multiply(const pqvp_backends* with, const pqvp_ring* ring, uint16_t* product,
                       const int8_t* small, const uint16_t* large);

/* A large x large product, in software, for a q that is a power of two. */
void pqvp_kem_multiply_large(const pqvp_ring* ring, uint16_t* product, const uint16_t* a,
                             const uint16_t* b);

#endif
