/* ML-DSA (FIPS 204). This code is for modelling, not for protecting data. */
#ifndef PQVP_CRYPTO_MLDSA_MLDSA_H
#define PQVP_CRYPTO_MLDSA_MLDSA_H

#include "models/crypto/kem/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  PQVP_MLDSA_SEED_BYTES = 32, /* what key generation draws, and signing too */
  PQVP_MLDSA_MU_BYTES = 64,
  PQVP_MLDSA_MOST_ROUNDS = 814 /* an honest key needs more with a chance below 2^-256 */
};

/* What is signed: the formatted message M', or else the mu that has been made of it. */
typedef struct {
  const uint8_t* bytes;
  size_t count;
  bool is_mu;
} pqvp_mldsa_message;

typedef struct pqvp_mldsa pqvp_mldsa;

/* Buffers may have any alignment that the hash back end takes. All working storage is on the
 * stack. The functions are reached through here, so that firmware for a KEM holds none of them. */
typedef struct {
  void (*keygen)(const pqvp_mldsa* set, const pqvp_backends* with, uint8_t* pk, uint8_t* sk);
  /* Gives the rounds that it took, or 0 if it refuses `sk`: s1 or s2 is out of range, or no round
   * has succeeded. It is deterministic if it draws zeros. */
  unsigned (*sign)(const pqvp_mldsa* set, const pqvp_backends* with, uint8_t* signature,
                   const uint8_t* sk, pqvp_mldsa_message message);
  bool (*verify)(const pqvp_mldsa* set, const pqvp_backends* with, const uint8_t* pk,
                 pqvp_mldsa_message message, const uint8_t* signature);
  /* pqvp_mldsa_prehash. */
  void (*prehash)(const pqvp_backends* with, unsigned function, uint8_t* digest,
                  const uint8_t* message, size_t bytes);
} pqvp_mldsa_code;

/* A parameter set, in the standard's names. */
struct pqvp_mldsa {
  const char* name;
  uint32_t pk_bytes, sk_bytes, signature_bytes;
  uint8_t k, l, eta, tau, omega;
  uint8_t challenge_bytes;           /* lambda / 4 */
  uint8_t eta_bits, z_bits, w1_bits; /* of a packed coefficient; gamma1 is 2^(z_bits - 1) */
  int32_t gamma2;
  double expected_rounds;
  const pqvp_mldsa_code* code;
};

extern const pqvp_mldsa pqvp_mldsa_sets[3];

/* mu, for a signer or a verifier that is not to see the message. `formatted` is M'. */
void pqvp_mldsa_mu(const pqvp_mldsa* set, const pqvp_backends* with, uint8_t* mu, const uint8_t* pk,
                   const uint8_t* formatted, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
