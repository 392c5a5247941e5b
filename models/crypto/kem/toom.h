/* Products of polynomials by Toom-Cook and Karatsuba, in 32-bit words that wrap round. */
#ifndef PQVP_CRYPTO_KEM_TOOM_H
#define PQVP_CRYPTO_KEM_TOOM_H

#include "models/crypto/words.h"

/* So many low bits of a result are right: each of three levels of Toom-4 divides by 8. */
#define PQVP_TOOM_BITS 23
/* Above this size there are only two such levels, and three more bits are right. */
#define PQVP_TOOM_DEEP_SIZE 1024

/* The size to which operands of n coefficients are padded with zeros; n is at most 1280. */
size_t pqvp_toom_size(size_t n);

/* out = a * b, of 2 * size coefficients. `out` may overlap the operands. */
void pqvp_toom_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t size);

#endif
