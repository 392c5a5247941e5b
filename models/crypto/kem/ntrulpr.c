/* NTRU LPRime, round 3. */
#include "models/crypto/activity.h"
#include "models/crypto/hash/aes.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/families.h"
#include "models/crypto/kem/prime.h"
#include "models/crypto/kem/product.h"
#include "models/crypto/kem/sampling.h"

enum { HASH = PRIME_HASH, SEED = 32, MESSAGE_BITS = 256, TOP_BYTES = MESSAGE_BITS / 2 };

typedef struct {
  unsigned ring_id;
  uint32_t weight;
  uint32_t tau[4];
} ntrulpr_set;

/* AES-256 in counter mode, from block 0. The counter is big-endian, and the words little-endian. */
static void expand(const pqvp_ring* ring, pqvp_prime_words* words, const uint8_t* seed) {
  PQVP_ENTER(PQVP_HASHING);
  const size_t blocks = (ring->n + 3U) / 4;
  for (size_t i = 0; i < blocks; ++i) {
    words->at[4 * i] = words->at[4 * i + 1] = words->at[4 * i + 2] = 0;
    words->at[4 * i + 3] = (uint32_t)(i << 24 | i >> 8 << 16);
  }
  pqvp_aes_key key;
  pqvp_aes256_expand(&key, seed);
  pqvp_aes_encrypt(&key, (uint8_t*)words->at, (const uint8_t*)words->at, blocks);
  PQVP_LEAVE();
}

PQVP_APART void expand_generator(const pqvp_ring* ring, pqvp_prime_large* out,
                                 const uint8_t* seed) {
  const size_t n = ring->n;
  const pqvp_divisor q = divisor_of(ring->q);
  pqvp_prime_words words;
  expand(ring, &words, seed);
  PQVP_ENTER(PQVP_SAMPLING);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) {
    out->at[i] = (uint16_t)reduce_short(divide(words.at[i], q).remainder + (q.value + 1) / 2, q);
  }
  PQVP_LEAVE();
}

PQVP_APART void expand_short(const pqvp_ring* ring, size_t weight, pqvp_prime_small* out,
                             const uint8_t* message) {
  uint8_t seed[SEED];
  pqvp_prime_words words;
  pqvp_prime_hash(seed, PRIME_SHORT_SEED, message, SEED, NULL, 0);
  expand(ring, &words, seed);
  pqvp_prime_sample_short(ring, weight, out, &words);
}

/* Encodes the rounded product of `small` and the public polynomial that `seed` stands for. */
static void multiply_generator(const pqvp_backends* with, const pqvp_ring* ring, uint8_t* out,
                               const pqvp_prime_small* small, const uint8_t* seed) {
  pqvp_prime_large generator;
  pqvp_prime_large product;
  expand_generator(ring, &generator, seed);
  pqvp_kem_multiply(with, ring, product.at, small->at, generator.at);
  pqvp_prime_encode(ring, out, &product, 3);
}

static pqvp_kem_status keygen(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                              uint8_t* sk) {
  const ntrulpr_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  uint8_t* const rho = sk + prime_small_bytes(ring) + kem->pk_bytes;
  pqvp_prime_words words;
  pqvp_prime_small a;
  draw(with, pk, SEED);
  pqvp_prime_draw(with, ring, &words);
  pqvp_prime_sample_short(ring, set->weight, &a, &words);
  multiply_generator(with, ring, pk + SEED, &a, pk);
  pqvp_prime_pack_small(ring, sk, &a);
  pqvp_copy(sk + prime_small_bytes(ring), pk, kem->pk_bytes);
  draw(with, rho, SEED);
  pqvp_prime_hash(rho + SEED, PRIME_PUBLIC_KEY, pk, kem->pk_bytes, NULL, 0);
  return PQVP_KEM_OK;
}

static void encrypt(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                    const uint8_t* message, const uint8_t* pk, const uint8_t* pk_hash) {
  const ntrulpr_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  const pqvp_divisor q = divisor_of(ring->q);
  uint8_t* const top = ct + kem->ct_bytes - HASH - TOP_BYTES;
  pqvp_prime_small b;
  expand_short(ring, set->weight, &b, message);
  multiply_generator(with, ring, ct, &b, pk);

  pqvp_prime_large key;
  pqvp_prime_large product;
  uint16_t t[MESSAGE_BITS];
  pqvp_prime_decode(ring, &key, pk + SEED, 3);
  pqvp_kem_multiply(with, ring, product.at, b.at, key.at);
  pqvp_unpack(t, message, MESSAGE_BITS, 1);
  PQVP_ENTER(PQVP_PACKING);
  for (size_t i = 0; i < MESSAGE_BITS; ++i) {
    const uint32_t c =
        (uint32_t)centre(reduce_short(product.at[i] + q.value / 2 * t[i], q), q.value);
    t[i] = (uint16_t)((set->tau[1] * (c + set->tau[0]) + 16384) >> 15);
  }
  PQVP_LEAVE();
  pqvp_pack(top, t, MESSAGE_BITS, 4);
  pqvp_prime_hash(top + TOP_BYTES, PRIME_CONFIRMATION, message, SEED, pk_hash, HASH);
}

static pqvp_kem_status encaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                              uint8_t* ss, const uint8_t* pk) {
  uint8_t message[SEED];
  uint8_t pk_hash[HASH];
  draw(with, message, SEED);
  pqvp_prime_hash(pk_hash, PRIME_PUBLIC_KEY, pk, kem->pk_bytes, NULL, 0);
  encrypt(kem, with, ct, message, pk, pk_hash);
  pqvp_prime_hash(ss, PRIME_SESSION_KEY, message, SEED, ct, kem->ct_bytes);
  return PQVP_KEM_OK;
}

PQVP_APART void decrypt(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* message,
                        const uint8_t* ct, const uint8_t* sk) {
  const ntrulpr_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  const pqvp_divisor q = divisor_of(ring->q);
  pqvp_prime_large b;
  pqvp_prime_large product;
  uint16_t t[MESSAGE_BITS];
  pqvp_prime_decode(ring, &b, ct, 3);
  pqvp_prime_multiply_packed(with, ring, &product, sk, &b);
  pqvp_unpack(t, ct + kem->ct_bytes - HASH - TOP_BYTES, MESSAGE_BITS, 4);
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t offset = 2 * q.value - set->tau[2] + 4 * set->weight + 1;
  for (size_t i = 0; i < MESSAGE_BITS; ++i) {
    const uint32_t c = reduce_short(set->tau[3] * t[i] + offset - product.at[i], q);
    t[i] = (uint16_t)((q.value / 2 - c) >> 31);
  }
  PQVP_LEAVE();
  pqvp_pack(message, t, MESSAGE_BITS, 1);
}

static pqvp_kem_status decaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                              const uint8_t* ct, const uint8_t* sk) {
  const uint8_t* const rho = sk + kem->sk_bytes - HASH - SEED;
  uint8_t message[SEED];
  uint8_t again[PRIME_MAX_CT];
  decrypt(kem, with, message, ct, sk);
  encrypt(kem, with, again, message, rho - kem->pk_bytes, rho + SEED);
  pqvp_prime_conclude(kem, ss, message, rho, ct, again);
  return PQVP_KEM_OK;
}

#define NTRULPR(name, pk, sk, ct, ring_id, weight, ...)  \
  {name,                                                 \
   PQVP_FAMILY_NTRULPR,                                  \
   pk,                                                   \
   sk,                                                   \
   ct,                                                   \
   HASH,                                                 \
   &(const ntrulpr_set){ring_id, weight, {__VA_ARGS__}}, \
   keygen,                                               \
   encaps,                                               \
   decaps}

const pqvp_kem pqvp_ntrulpr_kems[6] = {
    NTRULPR("ntrulpr653", 897, 1125, 1025, 20, 252, 2175, 113, 2031, 290),
    NTRULPR("ntrulpr761", 1039, 1294, 1167, 21, 250, 2156, 114, 2007, 287),
    NTRULPR("ntrulpr857", 1184, 1463, 1312, 22, 281, 2433, 101, 2265, 324),
    NTRULPR("ntrulpr953", 1349, 1652, 1477, 23, 345, 2997, 82, 2798, 400),
    NTRULPR("ntrulpr1013", 1455, 1773, 1583, 24, 392, 3367, 73, 3143, 449),
    NTRULPR("ntrulpr1277", 1847, 2231, 1975, 25, 429, 3724, 66, 3469, 496),
};
