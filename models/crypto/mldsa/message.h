/* How a message and its context become the M' that ML-DSA signs (FIPS 204, 5.2 and 5.4). */
#ifndef PQVP_CRYPTO_MLDSA_MESSAGE_H
#define PQVP_CRYPTO_MLDSA_MESSAGE_H

#include "models/crypto/kem/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  PQVP_PREHASHES = 13,
  PQVP_LONGEST_DIGEST = 64,
  PQVP_LONGEST_CONTEXT = 255,
  PQVP_LONGEST_HEADER = 2 + PQVP_LONGEST_CONTEXT + 11
};

typedef struct {
  const char* name; /* ACVP's, in lower case */
  uint8_t digest_bytes;
  int8_t on_back_end; /* its pqvp_hash_function, or -1 */
} pqvp_prehash;

/* By the last number of their object identifiers. The first is "none", for pure ML-DSA. */
extern const pqvp_prehash pqvp_prehashes[PQVP_PREHASHES];

/* `function` is a place in that table, but not the first. */
void pqvp_mldsa_prehash(const pqvp_backends* with, unsigned function, uint8_t* digest,
                        const uint8_t* message, size_t bytes);

/* Writes what M' has before the message, or before its digest, and gives the length of that. */
size_t pqvp_mldsa_header(uint8_t* out, unsigned function, const uint8_t* context,
                         uint8_t context_bytes);

#ifdef __cplusplus
}
#endif

#endif
