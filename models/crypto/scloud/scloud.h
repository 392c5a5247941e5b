/* Scloud+ (Wang et al.), in the two profiles of docs/designs/scloud-scheme.md. This code is for
 * modelling, not for protecting data. Byte strings may have any alignment, and do not overlap. */
#ifndef PQVP_CRYPTO_SCLOUD_SCLOUD_H
#define PQVP_CRYPTO_SCLOUD_SCLOUD_H

#include "models/crypto/kem/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* scloud128, scloud192 and scloud256 in profile `hardware`, then the same with -reference. Their
 * `parameters` are a pqvp_scloud_level. keygen draws alpha, then z; encaps draws the message. */
extern const pqvp_kem pqvp_scloud_kems[6];

enum {
  PQVP_SCLOUD_Q = 4096,
  PQVP_SCLOUD_SEED_BYTES = 32, /* alpha, z, the coins of an encryption, and H(pk) */
  PQVP_SCLOUD_SEED_A_BYTES = 16,
  PQVP_SCLOUD_BLOCK = 8, /* a block's rows, and its columns */
  PQVP_SCLOUD_CELLS = 64,
  PQVP_SCLOUD_LANES = 12 /* of the constant-weight sampler */
};

typedef struct {
  uint32_t id;               /* 1, 2, 3 for level 128, 192, 256: the byte in draws and frames */
  uint32_t m, n;             /* A is m x n. A quarter of a secret vector is +1, a quarter -1. */
  uint32_t mbar, nbar;       /* S is n x nbar, and S' is mbar x m */
  uint32_t c1_bits, c2_bits; /* of a compressed entry */
  uint32_t eta1, eta2;       /* of the noise in key generation, and in encryption */
  uint32_t tau, groups;      /* the code: `groups` points of BW32, modulo 2^tau */
  uint32_t message_bytes;    /* also those of a shared secret */
  uint32_t pk_bytes, pke_sk_bytes, sk_bytes, ct_bytes;
} pqvp_scloud_level;

/* The level with id k is at k - 1. */
extern const pqvp_scloud_level pqvp_scloud_levels[3];

/* Draws that the constant-weight sampler consumes. */
typedef struct {
  uint32_t used; /* until the lanes whose vectors are needed have finished */
  uint32_t all;  /* until all twelve would have */
} pqvp_scloud_steps;

/* The six operations of profile `hardware`. `steps` may be NULL. Decryption has no sampler.
 *
 * An entry of a secret key is two bits: bit 0 says that it is nonzero, and bit 1 is its sign. So
 * code 2, which key generation never writes, is "minus zero" and counts as 0. Every byte string of
 * the right length is therefore a key or a ciphertext, and no operation can fail. */
void pqvp_scloud_pke_keygen(const pqvp_scloud_level* level, uint8_t* pk, uint8_t* pke_sk,
                            const uint8_t* alpha, pqvp_scloud_steps* steps);
void pqvp_scloud_pke_encrypt(const pqvp_scloud_level* level, uint8_t* ct, const uint8_t* pk,
                             const uint8_t* message, const uint8_t* coins,
                             pqvp_scloud_steps* steps);
void pqvp_scloud_pke_decrypt(const pqvp_scloud_level* level, uint8_t* message,
                             const uint8_t* pke_sk, const uint8_t* ct);
void pqvp_scloud_keygen(const pqvp_scloud_level* level, uint8_t* pk, uint8_t* sk,
                        const uint8_t* alpha, const uint8_t* z, pqvp_scloud_steps* steps);
void pqvp_scloud_encaps(const pqvp_scloud_level* level, uint8_t* ct, uint8_t* ss, const uint8_t* pk,
                        const uint8_t* message, pqvp_scloud_steps* steps);
void pqvp_scloud_decaps(const pqvp_scloud_level* level, uint8_t* ss, const uint8_t* sk,
                        const uint8_t* ct, pqvp_scloud_steps* steps);

/* MsgEnc and MsgDec. `matrix` is mbar x nbar, row after row, with entries below q. */
void pqvp_scloud_encode(const pqvp_scloud_level* level, uint16_t* matrix, const uint8_t* message);
void pqvp_scloud_decode(const pqvp_scloud_level* level, uint8_t* message, const uint16_t* matrix);

/* What a draw or a frame is for. */
typedef enum {
  PQVP_SCLOUD_TAG_A = 1,
  PQVP_SCLOUD_TAG_S,
  PQVP_SCLOUD_TAG_E,
  PQVP_SCLOUD_TAG_S_PRIME,
  PQVP_SCLOUD_TAG_E1_E2,
  PQVP_SCLOUD_TAG_H,
  PQVP_SCLOUD_TAG_K
} pqvp_scloud_tag;

/* The 64 fields, of 14 bits, of Draw(tag, seed, i, j). The seed of A has 16 bytes, any other 32. */
void pqvp_scloud_draw(const pqvp_scloud_level* level, uint16_t* fields, pqvp_scloud_tag tag,
                      const uint8_t* seed, uint32_t i, uint32_t j);

#ifdef __cplusplus
}
#endif

#endif
