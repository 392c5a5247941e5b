/* SHA-256 and SHA-224 of FIPS 180-4. */
#ifndef PQVP_CRYPTO_HASH_SHA256_H
#define PQVP_CRYPTO_HASH_SHA256_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* SHA-224 or SHA-256, as `out_bytes` is 28 or 32. */
void pqvp_sha256_family(uint8_t* out, size_t out_bytes, const uint8_t* in, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
