/* Streamlined NTRU Prime, round 3. */
#include "models/crypto/activity.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/families.h"
#include "models/crypto/kem/invert.h"
#include "models/crypto/kem/prime.h"
#include "models/crypto/kem/product.h"
#include "models/crypto/kem/sampling.h"

enum { HASH = PRIME_HASH };

typedef struct {
  unsigned ring_id;
  size_t weight;
} sntrup_set;

static pqvp_kem_status keygen(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                              uint8_t* sk) {
  const sntrup_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  const size_t small_bytes = prime_small_bytes(ring);
  pqvp_prime_words words;
  pqvp_prime_small g;
  pqvp_prime_small f;
  do {
    pqvp_prime_draw(with, ring, &words);
    PQVP_ENTER(PQVP_SAMPLING);
    for (size_t i = 0; i < ring->n; ++i) g.at[i] = (int8_t)(high_word(words.at[i] << 2, 3) - 1);
    PQVP_LEAVE();
  } while (!pqvp_invert_small(ring, 3, f.at, g.at));
  pqvp_prime_pack_small(ring, sk + small_bytes, &f);

  pqvp_prime_large inverse;
  pqvp_prime_large h;
  pqvp_prime_draw(with, ring, &words);
  pqvp_prime_sample_short(ring, set->weight, &f, &words);
  pqvp_prime_pack_small(ring, sk, &f);
  pqvp_invert_triple(ring, inverse.at, f.at);
  pqvp_kem_multiply(with, ring, h.at, g.at, inverse.at);
  pqvp_prime_encode(ring, pk, &h, 1);

  uint8_t* const rho = sk + 2 * small_bytes + kem->pk_bytes;
  pqvp_copy(sk + 2 * small_bytes, pk, kem->pk_bytes);
  draw(with, rho, small_bytes);
  pqvp_prime_hash(rho + small_bytes, PRIME_PUBLIC_KEY, pk, kem->pk_bytes, NULL, 0);
  return PQVP_KEM_OK;
}

/* Also gives the hash of r. */
static void encrypt(const pqvp_kem* kem, const pqvp_backends* with, const pqvp_ring* ring,
                    uint8_t* ct, uint8_t* r_hash, const pqvp_prime_small* r, const uint8_t* pk,
                    const uint8_t* pk_hash) {
  pqvp_prime_large h;
  pqvp_prime_large c;
  uint8_t packed[PRIME_MAX_SMALL];
  pqvp_prime_decode(ring, &h, pk, 1);
  pqvp_kem_multiply(with, ring, c.at, r->at, h.at);
  pqvp_prime_encode(ring, ct, &c, 3);
  pqvp_prime_pack_small(ring, packed, r);
  pqvp_prime_hash(r_hash, PRIME_INPUT, packed, prime_small_bytes(ring), NULL, 0);
  pqvp_prime_hash(ct + kem->ct_bytes - HASH, PRIME_CONFIRMATION, r_hash, HASH, pk_hash, HASH);
}

static pqvp_kem_status encaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                              uint8_t* ss, const uint8_t* pk) {
  const sntrup_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  pqvp_prime_words words;
  pqvp_prime_small r;
  uint8_t pk_hash[HASH];
  uint8_t r_hash[HASH];
  pqvp_prime_draw(with, ring, &words);
  pqvp_prime_sample_short(ring, set->weight, &r, &words);
  pqvp_prime_hash(pk_hash, PRIME_PUBLIC_KEY, pk, kem->pk_bytes, NULL, 0);
  encrypt(kem, with, ring, ct, r_hash, &r, pk, pk_hash);
  pqvp_prime_hash(ss, PRIME_SESSION_KEY, r_hash, HASH, ct, kem->ct_bytes);
  return PQVP_KEM_OK;
}

/* (q - 1) / 2 is a multiple of 3, so adding it centres a value without changing it mod 3. */
PQVP_INLINE int32_t centred_to_ternary(uint32_t x, pqvp_divisor q) {
  return (int32_t)mod3(reduce_short(x + q.value / 2, q) + 1) - 1;
}

static void decrypt(const pqvp_backends* with, const pqvp_ring* ring, size_t weight,
                    pqvp_prime_small* r, const uint8_t* ct, const uint8_t* sk) {
  const size_t n = ring->n;
  const pqvp_divisor q = divisor_of(ring->q);
  pqvp_prime_large c;
  pqvp_prime_large e;
  pqvp_prime_decode(ring, &c, ct, 3);
  pqvp_prime_multiply_packed(with, ring, &e, sk, &c);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) {
    e.at[i] = (uint16_t)reduce_short((uint32_t)centred_to_ternary(3U * e.at[i], q) + q.value, q);
  }
  /* This product is wanted mod 3. It is too small to wrap round mod q. */
  pqvp_prime_multiply_packed(with, ring, &c, sk + prime_small_bytes(ring), &e);
  uint32_t nonzero = 0;
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) {
    const int32_t value = centred_to_ternary(c.at[i], q);
    nonzero += (uint32_t)value & 1;
    r->at[i] = (int8_t)value;
  }
  const int32_t wrong = (int32_t)nonzero_mask(nonzero ^ (uint32_t)weight);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) r->at[i] = (int8_t)((r->at[i] & ~wrong) | (wrong & (i < weight)));
}

static pqvp_kem_status decaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                              const uint8_t* ct, const uint8_t* sk) {
  const sntrup_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  const size_t small_bytes = prime_small_bytes(ring);
  const uint8_t* const pk = sk + 2 * small_bytes;
  const uint8_t* const rho = pk + kem->pk_bytes;
  pqvp_prime_small r;
  uint8_t again[PRIME_MAX_CT];
  uint8_t r_hash[HASH];
  uint8_t rho_hash[HASH];
  decrypt(with, ring, set->weight, &r, ct, sk);
  encrypt(kem, with, ring, again, r_hash, &r, pk, rho + small_bytes);
  pqvp_prime_hash(rho_hash, PRIME_INPUT, rho, small_bytes, NULL, 0);
  pqvp_prime_conclude(kem, ss, r_hash, rho_hash, ct, again);
  return PQVP_KEM_OK;
}

#define SNTRUP(name, ring_id, weight, pk, sk, ct) \
  {name,                                          \
   PQVP_FAMILY_SNTRUP,                            \
   pk,                                            \
   sk,                                            \
   ct,                                            \
   HASH,                                          \
   &(const sntrup_set){ring_id, weight},          \
   keygen,                                        \
   encaps,                                        \
   decaps}

const pqvp_kem pqvp_sntrup_kems[6] = {
    SNTRUP("sntrup653", 14, 288, 994, 1518, 897),
    SNTRUP("sntrup761", 15, 286, 1158, 1763, 1039),
    SNTRUP("sntrup857", 16, 322, 1322, 1999, 1184),
    SNTRUP("sntrup953", 17, 396, 1505, 2254, 1349),
    SNTRUP("sntrup1013", 18, 448, 1623, 2417, 1455),
    SNTRUP("sntrup1277", 19, 492, 2067, 3059, 1847),
};
