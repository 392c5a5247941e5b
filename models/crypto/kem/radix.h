/* NTRU Prime's mixed-radix encoding, of values that share one bound below 2^14. */
#ifndef PQVP_CRYPTO_KEM_RADIX_H
#define PQVP_CRYPTO_KEM_RADIX_H

#include "models/crypto/kem/arithmetic.h"

/* Spoils `values`. */
void pqvp_radix_encode(uint8_t* out, uint16_t* values, size_t count, uint32_t bound);

/* Any bytes give values below `bound`. */
void pqvp_radix_decode(uint16_t* values, const uint8_t* in, size_t count, uint32_t bound);

#endif
