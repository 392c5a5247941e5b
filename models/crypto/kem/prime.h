/* What Streamlined NTRU Prime and NTRU LPRime share. */
#ifndef PQVP_CRYPTO_KEM_PRIME_H
#define PQVP_CRYPTO_KEM_PRIME_H

#include "models/crypto/kem/arithmetic.h"
#include "models/crypto/kem/kem.h"

enum { PRIME_HASH = 32, PRIME_MAX_SMALL = 320, PRIME_MAX_CT = 1975, PRIME_MAX_PK = 2067 };

/* The first byte of what is hashed. */
typedef enum {
  PRIME_REJECTED_KEY,
  PRIME_SESSION_KEY,
  PRIME_CONFIRMATION,
  PRIME_INPUT,
  PRIME_PUBLIC_KEY,
  PRIME_SHORT_SEED
} pqvp_prime_domain;

typedef struct {
  PQVP_ALIGNED int8_t at[PQVP_RING_MAX_N + 3];
} pqvp_prime_small;

typedef struct {
  PQVP_ALIGNED uint16_t at[PQVP_RING_MAX_N];
} pqvp_prime_large;

/* With the room that sorting needs. */
typedef struct {
  uint32_t at[PQVP_RING_MAX_N + 3];
} pqvp_prime_words;

static inline size_t prime_small_bytes(const pqvp_ring* ring) { return (ring->n + 3U) / 4; }

/* Half of the SHA-512 of the domain's byte, `first` and `second`, which together are no longer than
 * the longest public key. `out` may overlap them. */
void pqvp_prime_hash(uint8_t* out, uint32_t domain, const uint8_t* first, size_t first_bytes,
                     const uint8_t* second, size_t second_bytes);

/* The shared secret: from `input` if `again` is `ct`, else from `rho`. Both have 32 bytes, and it
 * spoils `input`. */
void pqvp_prime_conclude(const pqvp_kem* kem, uint8_t* ss, uint8_t* input, const uint8_t* rho,
                         const uint8_t* ct, const uint8_t* again);

/* n draws of four bytes. */
void pqvp_prime_draw(const pqvp_backends* with, const pqvp_ring* ring, pqvp_prime_words* words);

/* A ternary polynomial with `weight` nonzero coefficients. Spoils `words`. */
void pqvp_prime_sample_short(const pqvp_ring* ring, size_t weight, pqvp_prime_small* out,
                             pqvp_prime_words* words);

void pqvp_prime_pack_small(const pqvp_ring* ring, uint8_t* out, const pqvp_prime_small* in);

/* The product of a secret key's packed polynomial and `large`. Software does it if the key holds a
 * 2, which no key from keygen does. */
void pqvp_prime_multiply_packed(const pqvp_backends* with, const pqvp_ring* ring,
                                pqvp_prime_large* out, const uint8_t* packed,
                                const pqvp_prime_large* large);

/* `step` is 1, or 3 to round to multiples of 3. Encoding spoils `f`. */
void pqvp_prime_encode(const pqvp_ring* ring, uint8_t* out, pqvp_prime_large* f, uint32_t step);
void pqvp_prime_decode(const pqvp_ring* ring, pqvp_prime_large* f, const uint8_t* in,
                       uint32_t step);

#endif
