/* AES encryption (FIPS 197), bitsliced: no index or branch depends on the key or the data. */
#ifndef PQVP_CRYPTO_HASH_AES_H
#define PQVP_CRYPTO_HASH_AES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* So many blocks are encrypted side by side, and fewer cost as much. */
#define PQVP_AES_BATCH 8

typedef struct {
  uint32_t slices[15][4][8]; /* by round, row and bit */
  unsigned rounds;
} pqvp_aes_key;

void pqvp_aes128_expand(pqvp_aes_key* expanded, const uint8_t key[16]);
void pqvp_aes256_expand(pqvp_aes_key* expanded, const uint8_t key[32]);

/* Encrypts each block of 16 bytes on its own. `out` may be `in`. */
void pqvp_aes_encrypt(const pqvp_aes_key* key, uint8_t* out, const uint8_t* in, size_t blocks);

#ifdef __cplusplus
}
#endif

#endif
