/* Inverses of polynomials in constant time, by the division steps of Bernstein and Yang's
 * "Fast constant-time gcd computation and modular inversion". */
#ifndef PQVP_CRYPTO_KEM_INVERT_H
#define PQVP_CRYPTO_KEM_INVERT_H

#include "models/crypto/ring.h"

/* The inverse of a ternary polynomial mod p, which is 2 or 3, and mod x^n - x - 1 or, for a cyclic
 * ring, 1 + x + ... + x^(n-1). The result is ternary, and 0 or 1 for p = 2; in a cyclic ring the
 * last coefficient of both is 0. Returns whether there is an inverse. */
bool pqvp_invert_small(const pqvp_ring* ring, unsigned p, int8_t* out, const int8_t* in);

/* 1 / (3 f) in one of NTRU Prime's fields, for a ternary f other than 0. */
void pqvp_invert_triple(const pqvp_ring* ring, uint16_t* out, const int8_t* f);

#endif
