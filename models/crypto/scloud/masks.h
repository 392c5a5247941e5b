/* Comparisons of secrets as arithmetic, since GCC turns < and == into branches on RV32. */
#ifndef PQVP_CRYPTO_SCLOUD_MASKS_H
#define PQVP_CRYPTO_SCLOUD_MASKS_H

#include <stdint.h>

/* All ones if a < b, else 0. Both are below 2^31. */
static inline uint32_t pqvp_scloud_below(uint32_t a, uint32_t b) { return 0U - ((a - b) >> 31); }

/* All ones if x is 0, else 0. */
static inline uint32_t pqvp_scloud_is_zero(uint32_t x) { return 0U - ((~x & (x - 1)) >> 31); }

static inline uint32_t pqvp_scloud_select(uint32_t mask, uint32_t if_set, uint32_t if_clear) {
  return if_clear ^ (mask & (if_set ^ if_clear));
}

/* An entry of a secret from its two bits, each 0 or 1. */
static inline int16_t pqvp_scloud_ternary(uint32_t nonzero, uint32_t negative) {
  return (int16_t)((int32_t)nonzero - 2 * (int32_t)(nonzero & negative));
}

#endif
