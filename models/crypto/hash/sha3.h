/* Keccak-f[1600], and the SHA-3 and SHAKE functions of FIPS 202. */
#ifndef PQVP_CRYPTO_HASH_SHA3_H
#define PQVP_CRYPTO_HASH_SHA3_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are those of the Keccak engine's command. */
typedef enum { PQVP_SHA3_256, PQVP_SHA3_512, PQVP_SHAKE128, PQVP_SHAKE256 } pqvp_hash_function;

/* Bytes that one permutation absorbs or gives. */
static inline size_t pqvp_hash_rate(pqvp_hash_function function) {
  return function == PQVP_SHAKE128 ? 168 : function == PQVP_SHA3_512 ? 72 : 136;
}

/* Lane x + 5y is state[x + 5y]. */
void pqvp_keccak_f(uint64_t state[25]);

typedef struct {
  uint64_t state[25];
  pqvp_hash_function function;
  size_t position; /* bytes absorbed or given since the last permutation */
} pqvp_sponge;

/* Begin, absorb any number of times, finish, then squeeze any number of times. */
void pqvp_sponge_begin(pqvp_sponge* sponge, pqvp_hash_function function);
void pqvp_sponge_absorb(pqvp_sponge* sponge, const uint8_t* in, size_t bytes);
void pqvp_sponge_finish(pqvp_sponge* sponge);
void pqvp_sponge_squeeze(pqvp_sponge* sponge, uint8_t* out, size_t bytes);

/* All four at once. `out` may overlap `in`. */
void pqvp_hash(pqvp_hash_function function, uint8_t* out, size_t out_bytes, const uint8_t* in,
               size_t in_bytes);

/* SHA3-224, SHA3-256, SHA3-384 or SHA3-512, as `out_bytes` is 28, 32, 48 or 64. */
void pqvp_sha3(uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes);

#ifdef __cplusplus
}
#endif

#endif
