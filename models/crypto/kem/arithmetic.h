/* Arithmetic on secrets, with no branch and no division by the processor. */
#ifndef PQVP_CRYPTO_KEM_ARITHMETIC_H
#define PQVP_CRYPTO_KEM_ARITHMETIC_H

#include "models/crypto/words.h"

/* A multiplier's DMA is quickest from an address that suits its bus. */
#define PQVP_ALIGNED _Alignas(16)

PQVP_INLINE uint32_t high_word(uint32_t a, uint32_t b) { return (uint32_t)((uint64_t)a * b >> 32); }

/* Hides a value from the optimiser, which may turn a mask that it understands into a branch. */
PQVP_INLINE uint32_t opaque(uint32_t value) {
  __asm__("" : "+r"(value));
  return value;
}

/* A mask is all ones or zero. */
PQVP_INLINE uint32_t negative_mask(uint32_t value) { return (uint32_t)((int32_t)value >> 31); }
PQVP_INLINE uint32_t nonzero_mask(uint32_t value) { return opaque(negative_mask(value | -value)); }

PQVP_INLINE int32_t sign_extend(uint32_t value, unsigned bits) {
  return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

/* x * c mod q in [0, q), in two multiplications, given `fraction` = 2^32 c / q rounded up. The low
 * word of the first is the fractional part of x c / q. It is exact for x < 2^32 / q. */
PQVP_INLINE uint32_t times_fraction(uint32_t x, uint32_t fraction, uint32_t q) {
  return high_word(x * fraction, q);
}

/* For x < 2^30. */
PQVP_INLINE uint32_t mod3(uint32_t x) { return times_fraction(x, 0x55555556, 3); }
PQVP_INLINE uint32_t third(uint32_t x) { return high_word(x, 0x55555556); }

/* The ternary value that equals x mod 3, for |x| < 2^17. */
PQVP_INLINE int8_t centred_mod3(int32_t x) {
  return (int8_t)((int32_t)mod3((uint32_t)(x + (3 << 16) + 1)) - 1);
}

/* A public divisor below 2^16. */
typedef struct {
  uint32_t value, reciprocal;
} pqvp_divisor;

PQVP_INLINE pqvp_divisor divisor_of(uint32_t value) {
  return (pqvp_divisor){value, UINT32_MAX / value};
}

typedef struct {
  uint32_t quotient, remainder;
} pqvp_division;

PQVP_INLINE pqvp_division divide(uint32_t x, pqvp_divisor by) {
  const uint32_t above = high_word(x, by.reciprocal) + 1;
  const uint32_t rest = x - above * by.value;
  const uint32_t too_far = negative_mask(rest);
  return (pqvp_division){above + too_far, rest + (too_far & by.value)};
}

/* The remainder, more quickly, for x < 2^32 / divisor. */
PQVP_INLINE uint32_t reduce_short(uint32_t x, pqvp_divisor by) {
  return times_fraction(x, by.reciprocal + 1, by.value);
}

/* From [0, q) to [-(q - 1) / 2, (q - 1) / 2], for an odd q. */
PQVP_INLINE int32_t centre(uint32_t x, uint32_t q) {
  return (int32_t)(x - (negative_mask(q / 2 - x) & q));
}

#endif
