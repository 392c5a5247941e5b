/* NTRU's polynomials as bytes, and from random bytes. The last coefficient is not stored or drawn.
 */
#ifndef PQVP_CRYPTO_KEM_NTRU_CODEC_H
#define PQVP_CRYPTO_KEM_NTRU_CODEC_H

#include "models/crypto/ring.h"

enum { NTRU_MAX_N = 821 };

static inline unsigned ntru_q_bits(const pqvp_ring* ring) {
  return ring->q == 2048 ? 11 : ring->q == 4096 ? 12 : 13;
}
static inline size_t ntru_ternary_bytes(const pqvp_ring* ring) { return (ring->n + 3U) / 5; }
/* The number of nonzero coefficients in HPS's samples. */
static inline uint32_t ntru_weight(const pqvp_ring* ring) { return ring->q / 8U - 2; }

/* Five coefficients to a byte. Any bytes unpack to a ternary polynomial. */
void pqvp_ntru_pack_ternary(const pqvp_ring* ring, uint8_t* out, const int8_t* in);
void pqvp_ntru_unpack_ternary(const pqvp_ring* ring, int8_t* out, const uint8_t* in);

/* For a key or a ciphertext, whose coefficients add up to 0. */
void pqvp_ntru_unpack_sum_zero(const pqvp_ring* ring, uint16_t* out, const uint8_t* in);

/* From n - 1 bytes. `correlated` makes the sum of the products of neighbours at least 0. */
void pqvp_ntru_sample(const pqvp_ring* ring, int8_t* out, const uint8_t* in, bool correlated);
/* From 30 bits for each coefficient. */
void pqvp_ntru_sample_fixed_weight(const pqvp_ring* ring, int8_t* out, const uint8_t* in);

#endif
