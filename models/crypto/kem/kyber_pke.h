/* The public-key encryption that Kyber round 3 and ML-KEM share. */
#ifndef PQVP_CRYPTO_KEM_KYBER_PKE_H
#define PQVP_CRYPTO_KEM_KYBER_PKE_H

#include "models/crypto/kem/kem.h"

enum { KYBER_SEED = 32, KYBER_POLY_BYTES = 384, KYBER_MAX_RANK = 4 };

typedef struct {
  size_t rank;
  unsigned ring_id, eta, du, dv;
} pqvp_kyber_set;

/* `seeds` is rho and then sigma. Of `sk` it writes only the secret vector. */
void pqvp_kyber_generate(const pqvp_kyber_set* set, const pqvp_backends* with, uint8_t* pk,
                         uint8_t* sk, const uint8_t* seeds);
void pqvp_kyber_encrypt(const pqvp_kyber_set* set, const pqvp_backends* with, uint8_t* ct,
                        const uint8_t* pk, const uint8_t* message, const uint8_t* coins);
void pqvp_kyber_decrypt(const pqvp_kyber_set* set, const pqvp_backends* with, uint8_t* message,
                        const uint8_t* ct, const uint8_t* sk);

/* Whether every coefficient of the key is below q. */
bool pqvp_kyber_is_reduced(const pqvp_kyber_set* set, const uint8_t* pk);

#endif
