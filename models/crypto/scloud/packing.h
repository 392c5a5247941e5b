/* Compression, and the byte formats of keys and ciphertexts. */
#ifndef PQVP_CRYPTO_SCLOUD_PACKING_H
#define PQVP_CRYPTO_SCLOUD_PACKING_H

#include "models/crypto/scloud/matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

/* x modulo q, rounded to its top `bits`. A half goes up. */
static inline uint16_t pqvp_scloud_round(uint32_t x, uint32_t bits) {
  const uint32_t dropped = 12 - bits;
  return (uint16_t)((x + ((1U << dropped) >> 1)) % PQVP_SCLOUD_Q >> dropped);
}

/* The same for fewer than 12 bits, except that a half goes to the odd neighbour. */
static inline uint16_t pqvp_scloud_round_to_odd(uint32_t x, uint32_t bits) {
  return pqvp_scloud_round(x - ((x >> (12 - bits)) & 1), bits);
}

/* The low `bits` of each entry, row after row; 9 and 10 bits are split into a low and a high part.
 * Both return the end of the bytes. Unpacking zeroes the cells that lie outside the matrix. */
uint8_t* pqvp_scloud_pack(uint8_t* bytes, const pqvp_scloud_matrix* matrix, uint32_t bits);
const uint8_t* pqvp_scloud_unpack(const pqvp_scloud_matrix* matrix, const uint8_t* bytes,
                                  uint32_t bits);

void pqvp_scloud_pack_secret(uint8_t* pke_sk, const pqvp_scloud_secret* secret);
void pqvp_scloud_unpack_secret(const pqvp_scloud_level* level, pqvp_scloud_secret* secret,
                               const uint8_t* pke_sk);

/* Strip `index` of B. */
void pqvp_scloud_unpack_strip(const pqvp_scloud_level* level, pqvp_scloud_block* strip,
                              const uint8_t* pk, size_t index);

static inline size_t pqvp_scloud_seed_a_offset(const pqvp_scloud_level* level) {
  return level->pk_bytes - PQVP_SCLOUD_SEED_A_BYTES;
}

/* Compresses and packs (c1 | c2), which is left compressed. */
void pqvp_scloud_pack_ciphertext(const pqvp_scloud_level* level, uint8_t* ct,
                                 const pqvp_scloud_matrix* c);
/* (c1 | c2), still compressed, in `blocks`. */
pqvp_scloud_matrix pqvp_scloud_unpack_ciphertext(const pqvp_scloud_level* level,
                                                 pqvp_scloud_block* blocks, const uint8_t* ct);
/* The value of the bits that fill the last byte. */
uint8_t pqvp_scloud_filler(const pqvp_scloud_level* level, const uint8_t* ct);

#ifdef __cplusplus
}
#endif

#endif
