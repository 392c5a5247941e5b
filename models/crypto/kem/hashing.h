/* SHA-3 and SHAKE for the schemes: on the back end if there is one, and marked as hashing. */
#ifndef PQVP_CRYPTO_KEM_HASHING_H
#define PQVP_CRYPTO_KEM_HASHING_H

#include "models/crypto/kem/kem.h"

/* `out` and `in` do not overlap. */
void pqvp_kem_hash(const pqvp_backends* with, pqvp_hash_function function, uint8_t* out,
                   size_t out_bytes, const uint8_t* in, size_t in_bytes);

/* The same for a message in two parts, of which the first is whole 8-byte words and not empty. */
void pqvp_kem_hash_both(const pqvp_backends* with, pqvp_hash_function function, uint8_t* out,
                        size_t out_bytes, const uint8_t* first, size_t first_bytes,
                        const uint8_t* rest, size_t rest_bytes);

/* pqvp_kem_hash for a SHAKE that may go on: whole blocks each time, and no other hash in between.
 * `sponge` is storage for software's state. */
void pqvp_kem_stream(const pqvp_backends* with, pqvp_sponge* sponge, pqvp_hash_function function,
                     uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes);
void pqvp_kem_stream_more(const pqvp_backends* with, pqvp_sponge* sponge, uint8_t* out,
                          size_t out_bytes);

#endif
