/* SHA-512 and its shorter forms, of FIPS 180-4. */
#ifndef PQVP_CRYPTO_HASH_SHA512_H
#define PQVP_CRYPTO_HASH_SHA512_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `out` may overlap `in`. */
void pqvp_sha512(uint8_t out[64], const uint8_t* in, size_t bytes);

/* SHA-512/224, SHA-512/256, SHA-384 or SHA-512, as `out_bytes` is 28, 32, 48 or 64. */
void pqvp_sha512_family(uint8_t* out, size_t out_bytes, const uint8_t* in, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
