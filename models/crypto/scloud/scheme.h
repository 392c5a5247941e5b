/* What the parts of Scloud+ share. For this library and its tests. */
#ifndef PQVP_CRYPTO_SCLOUD_SCHEME_H
#define PQVP_CRYPTO_SCLOUD_SCHEME_H

#include "models/crypto/scloud/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pqvp_scloud_profile pqvp_scloud_profile;

typedef struct {
  const pqvp_scloud_level* level;
  const pqvp_scloud_profile* profile;
  const pqvp_scloud_kernels* kernels;
  const pqvp_hash_backend* hash; /* may be NULL */
  pqvp_scloud_steps* steps;      /* where profile `hardware` reports them; may be NULL */
} pqvp_scloud_scheme;

/* How seeds become matrices, and how keys and ciphertexts are hashed. */
struct pqvp_scloud_profile {
  void (*strip_of_a)(const pqvp_scloud_scheme* scheme, pqvp_scloud_block* strip,
                     const uint8_t* seed_a, size_t index);
  /* S or S', as `tag` says. The secret's count and length are set already. */
  void (*secret)(const pqvp_scloud_scheme* scheme, pqvp_scloud_secret* secret, pqvp_scloud_tag tag,
                 const uint8_t* seed);
  /* E or (E1 | E2), as `tag` says. Cells outside the matrix get some value. */
  void (*noise)(const pqvp_scloud_scheme* scheme, const pqvp_scloud_matrix* noise,
                pqvp_scloud_tag tag, const uint8_t* seed);
  /* H and K. */
  void (*hash_public_key)(const pqvp_scloud_scheme* scheme, uint8_t* digest, const uint8_t* pk);
  void (*derive_secret)(const pqvp_scloud_scheme* scheme, uint8_t* ss, const uint8_t* key,
                        const uint8_t* ct);
};

extern const pqvp_scloud_profile pqvp_scloud_hardware;
extern const pqvp_scloud_profile pqvp_scloud_reference;

/* With the fastest kernels that heed `hash`. */
pqvp_scloud_scheme pqvp_scloud_scheme_of(const pqvp_scloud_level* level,
                                         const pqvp_scloud_profile* profile,
                                         const pqvp_hash_backend* hash, pqvp_scloud_steps* steps);

/* The public-key encryption scheme. */
void pqvp_scloud_make_keys(const pqvp_scloud_scheme* scheme, uint8_t* pk, uint8_t* pke_sk,
                           const uint8_t* alpha);
void pqvp_scloud_encrypt(const pqvp_scloud_scheme* scheme, uint8_t* ct, const uint8_t* pk,
                         const uint8_t* message, const uint8_t* coins);
void pqvp_scloud_decrypt(const pqvp_scloud_scheme* scheme, uint8_t* message, const uint8_t* pke_sk,
                         const uint8_t* ct);

static inline uint32_t pqvp_scloud_eta(const pqvp_scloud_level* level, pqvp_scloud_tag tag) {
  return tag == PQVP_SCLOUD_TAG_E ? level->eta1 : level->eta2;
}

/* The weight of `plus` less that of `minus`, modulo 2^16. Both are below 256. */
static inline uint16_t pqvp_scloud_binomial(uint32_t plus, uint32_t minus) {
  uint32_t x = plus | minus << 8;
  x -= (x >> 1) & 0x5555;
  x = (x & 0x3333) + ((x >> 2) & 0x3333);
  x += x >> 4;
  return (uint16_t)((x & 15) - ((x >> 8) & 15));
}

#ifdef __cplusplus
}
#endif

#endif
