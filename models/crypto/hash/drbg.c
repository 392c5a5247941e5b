#include "models/crypto/hash/drbg.h"

#include "models/crypto/hash/aes.h"

static void next_counter(pqvp_drbg* drbg, uint8_t block[16]) {
  unsigned carry = 1;
  for (size_t i = 16; i-- > 0;) {
    carry += drbg->counter[i];
    block[i] = drbg->counter[i] = (uint8_t)carry;
    carry >>= 8;
  }
}

/* The three blocks after the output are the next key and counter. */
void pqvp_drbg_draw(pqvp_drbg* drbg, uint8_t* out, size_t bytes) {
  pqvp_aes_key key;
  pqvp_aes256_expand(&key, drbg->key);
  const size_t whole = bytes / 16;
  for (size_t i = 0; i < whole; ++i) next_counter(drbg, out + 16 * i);
  pqvp_aes_encrypt(&key, out, out, whole);

  uint8_t last[4][16];
  const size_t partial = bytes % 16 != 0;
  for (size_t i = 0; i < partial + 3; ++i) next_counter(drbg, last[i]);
  pqvp_aes_encrypt(&key, (uint8_t*)last, (const uint8_t*)last, partial + 3);
  for (size_t i = 0; i < bytes % 16; ++i) out[16 * whole + i] = last[0][i];
  for (size_t i = 0; i < 32; ++i) drbg->key[i] = last[partial + i / 16][i % 16];
  for (size_t i = 0; i < 16; ++i) drbg->counter[i] = last[partial + 2][i];
}

void pqvp_drbg_seed(pqvp_drbg* drbg, const uint8_t seed[48]) {
  *drbg = (pqvp_drbg){{0}, {0}};
  pqvp_drbg_draw(drbg, NULL, 0);
  for (size_t i = 0; i < 32; ++i) drbg->key[i] ^= seed[i];
  for (size_t i = 0; i < 16; ++i) drbg->counter[i] ^= seed[32 + i];
}

static void draw(void* context, uint8_t* out, size_t bytes) { pqvp_drbg_draw(context, out, bytes); }

pqvp_random_source pqvp_drbg_source(pqvp_drbg* drbg) { return (pqvp_random_source){drbg, draw}; }
