/* The generator of NIST's known answers: AES-256 CTR DRBG with no derivation function. */
#ifndef PQVP_CRYPTO_HASH_DRBG_H
#define PQVP_CRYPTO_HASH_DRBG_H

#include "models/crypto/kem/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint8_t key[32];
  uint8_t counter[16]; /* big-endian */
} pqvp_drbg;

void pqvp_drbg_seed(pqvp_drbg* drbg, const uint8_t seed[48]);

/* Each call changes the key, so two draws of 32 bytes differ from one of 64. */
void pqvp_drbg_draw(pqvp_drbg* drbg, uint8_t* out, size_t bytes);

/* Draws from `drbg`, which must outlive it. */
pqvp_random_source pqvp_drbg_source(pqvp_drbg* drbg);

#ifdef __cplusplus
}
#endif

#endif
