/* Kyber round 3 and ML-KEM (FIPS 203), which differ only in what they hash and check. */
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/families.h"
#include "models/crypto/kem/hashing.h"
#include "models/crypto/kem/kyber_pke.h"
#include "models/crypto/kem/sampling.h"

enum { SEED = KYBER_SEED, MAX_CT = 1568 };

static bool is_mlkem(const pqvp_kem* kem) { return kem->family == PQVP_FAMILY_MLKEM; }

static pqvp_kem_status keygen(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                              uint8_t* sk) {
  const pqvp_kyber_set* const set = kem->parameters;
  uint8_t* const z = sk + kem->sk_bytes - SEED;
  PQVP_ALIGNED uint8_t d[2 * SEED];
  PQVP_ALIGNED uint8_t seeds[2 * SEED];
  if (is_mlkem(kem)) {
    draw(with, d, sizeof d);
    pqvp_copy(z, d + SEED, SEED);
    d[SEED] = (uint8_t)set->rank;
  } else {
    draw(with, d, SEED);
    draw(with, z, SEED);
  }
  pqvp_kem_hash(with, PQVP_SHA3_512, seeds, sizeof seeds, d, is_mlkem(kem) ? SEED + 1 : SEED);
  pqvp_kyber_generate(set, with, pk, sk, seeds);
  pqvp_copy(sk + set->rank * KYBER_POLY_BYTES, pk, kem->pk_bytes);
  pqvp_kem_hash(with, PQVP_SHA3_256, z - SEED, SEED, pk, kem->pk_bytes);
  return PQVP_KEM_OK;
}

/* `key` holds K, and has room for the ciphertext's hash after it. */
static void derive_round3_secret(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                                 uint8_t key[2 * SEED], const uint8_t* ct) {
  pqvp_kem_hash(with, PQVP_SHA3_256, key + SEED, SEED, ct, kem->ct_bytes);
  pqvp_kem_hash(with, PQVP_SHAKE256, ss, SEED, key, (size_t)2 * SEED);
}

static pqvp_kem_status encaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                              uint8_t* ss, const uint8_t* pk) {
  PQVP_ALIGNED uint8_t message[2 * SEED]; /* then the key's hash */
  PQVP_ALIGNED uint8_t key[2 * SEED];     /* then the coins */
  if (is_mlkem(kem)) {
    if (!pqvp_kyber_is_reduced(kem->parameters, pk)) return PQVP_KEM_BAD_PUBLIC_KEY;
    draw(with, message, SEED);
  } else {
    draw(with, key, SEED);
    pqvp_kem_hash(with, PQVP_SHA3_256, message, SEED, key, SEED);
  }
  pqvp_kem_hash(with, PQVP_SHA3_256, message + SEED, SEED, pk, kem->pk_bytes);
  pqvp_kem_hash(with, PQVP_SHA3_512, key, sizeof key, message, sizeof message);
  pqvp_kyber_encrypt(kem->parameters, with, ct, pk, message, key + SEED);
  if (is_mlkem(kem)) {
    pqvp_copy(ss, key, SEED);
  } else {
    derive_round3_secret(kem, with, ss, key, ct);
  }
  return PQVP_KEM_OK;
}

static pqvp_kem_status decaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                              const uint8_t* ct, const uint8_t* sk) {
  const pqvp_kyber_set* const set = kem->parameters;
  const uint8_t* const pk = sk + set->rank * KYBER_POLY_BYTES;
  const uint8_t* const pk_hash = pk + kem->pk_bytes;
  const uint8_t* const z = pk_hash + SEED;
  PQVP_ALIGNED uint8_t message[2 * SEED];
  PQVP_ALIGNED uint8_t key[2 * SEED];
  PQVP_ALIGNED uint8_t buffer[SEED + MAX_CT];
  if (is_mlkem(kem)) {
    pqvp_kem_hash(with, PQVP_SHA3_256, buffer, SEED, pk, kem->pk_bytes);
    if (pqvp_differ_mask(buffer, pk_hash, SEED) != 0) return PQVP_KEM_BAD_SECRET_KEY;
  }
  pqvp_kyber_decrypt(set, with, message, ct, sk);
  pqvp_copy(message + SEED, pk_hash, SEED);
  pqvp_kem_hash(with, PQVP_SHA3_512, key, sizeof key, message, sizeof message);
  pqvp_kyber_encrypt(set, with, buffer, pk, message, key + SEED);
  const uint32_t rejected = pqvp_differ_mask(ct, buffer, kem->ct_bytes);
  if (is_mlkem(kem)) {
    pqvp_copy(buffer, z, SEED);
    pqvp_copy(buffer + SEED, ct, kem->ct_bytes);
    pqvp_kem_hash(with, PQVP_SHAKE256, ss, SEED, buffer, SEED + kem->ct_bytes);
    pqvp_copy_if(~rejected, ss, key, SEED);
  } else {
    pqvp_copy_if(rejected, key, z, SEED);
    derive_round3_secret(kem, with, ss, key, ct);
  }
  return PQVP_KEM_OK;
}

#define KYBER(name, family, ring_id, rank, eta, du, dv) \
  {name,                                                \
   family,                                              \
   (rank) * KYBER_POLY_BYTES + SEED,                    \
   2 * (rank) * KYBER_POLY_BYTES + 3 * SEED,            \
   32 * ((rank) * (du) + (dv)),                         \
   SEED,                                                \
   &(const pqvp_kyber_set){rank, ring_id, eta, du, dv}, \
   keygen,                                              \
   encaps,                                              \
   decaps}

const pqvp_kem pqvp_kyber_kems[6] = {
    KYBER("kyber512", PQVP_FAMILY_KYBER, 4, 2, 3, 10, 4),
    KYBER("kyber768", PQVP_FAMILY_KYBER, 5, 3, 2, 10, 4),
    KYBER("kyber1024", PQVP_FAMILY_KYBER, 6, 4, 2, 11, 5),
    KYBER("mlkem512", PQVP_FAMILY_MLKEM, 7, 2, 3, 10, 4),
    KYBER("mlkem768", PQVP_FAMILY_MLKEM, 8, 3, 2, 10, 4),
    KYBER("mlkem1024", PQVP_FAMILY_MLKEM, 9, 4, 2, 11, 5),
};
