/* SHA-512 of FIPS 180-4. */
#ifndef PQVP_CRYPTO_HASH_SHA512_H
#define PQVP_CRYPTO_HASH_SHA512_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `out` may overlap `in`. */
void pqvp_sha512(uint8_t out[64], const uint8_t* in, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
