/* ML-DSA's polynomials, and the steps that mldsa.c takes with them. */
#ifndef PQVP_CRYPTO_MLDSA_POLY_H
#define PQVP_CRYPTO_MLDSA_POLY_H

#include "models/crypto/activity.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/hashing.h"
#include "models/crypto/mldsa/mldsa.h"

enum { MLDSA_N = 256, MLDSA_Q = 8380417 };

typedef struct {
  int32_t c[MLDSA_N];
} pqvp_mldsa_poly;

/* ntt.c. The first takes coefficients within +-q. */
void pqvp_mldsa_ntt(pqvp_mldsa_poly* p);
/* a[0] b[0] + a[1] b[1] + ..., from at most 8 pairs of transforms and back out of their domain.
 * The result lies within +-3q/4, so one that is known to lie within +-q/4 is exact. */
void pqvp_mldsa_product(pqvp_mldsa_poly* out, const pqvp_mldsa_poly* a, const pqvp_mldsa_poly* b,
                        size_t terms);

/* sampling.c. `rho` has 32 bytes, and `seed` 64. A row of the matrix is sampled as transforms. */
void pqvp_mldsa_expand_row(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* row,
                           const uint8_t* rho, unsigned number);
void pqvp_mldsa_expand_secret(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* s,
                              const uint8_t* seed, unsigned number);
void pqvp_mldsa_expand_mask(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* y,
                            const uint8_t* seed, unsigned number);
void pqvp_mldsa_sample_in_ball(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* c,
                               const uint8_t* challenge);

/* encoding.c. A field of `bits` bits holds `top` less the coefficient or, if `top` is 0, the
 * coefficient. Both give the end of the bytes. */
uint8_t* pqvp_mldsa_pack(uint8_t* out, const pqvp_mldsa_poly* p, unsigned bits, int32_t top);
const uint8_t* pqvp_mldsa_unpack(pqvp_mldsa_poly* p, const uint8_t* in, unsigned bits, int32_t top);
/* Whether the end of a signature is the one encoding of some hints. */
bool pqvp_mldsa_hints_are_well_formed(const pqvp_mldsa* set, const uint8_t* hints);

#endif
