/* Byte strings, and fields of bits in them. Time depends only on the lengths. */
#ifndef PQVP_CRYPTO_KEM_BYTES_H
#define PQVP_CRYPTO_KEM_BYTES_H

#include "models/crypto/kem/arithmetic.h"

/* The two do not overlap. */
PQVP_INLINE void pqvp_copy(uint8_t* out, const uint8_t* in, size_t bytes) {
  __builtin_memcpy(out, in, bytes);
}

/* All ones if the strings differ, else zero. */
uint32_t pqvp_differ_mask(const uint8_t* a, const uint8_t* b, size_t bytes);

/* Copies if `mask` is all ones, and leaves `out` if it is zero. */
void pqvp_copy_if(uint32_t mask, uint8_t* out, const uint8_t* in, size_t bytes);

/* Lays the low `bits` bits of each value end to end, least significant first, and fills the last
 * byte with zeros. `bits` is 1, 3 to 6 or 10 to 13. */
void pqvp_pack(uint8_t* out, const uint16_t* values, size_t count, unsigned bits);
void pqvp_unpack(uint16_t* values, const uint8_t* in, size_t count, unsigned bits);

#endif
