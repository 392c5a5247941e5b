/* Saber, round 3. */
#include "models/crypto/activity.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/families.h"
#include "models/crypto/kem/hashing.h"
#include "models/crypto/kem/sampling.h"
#include "models/crypto/kem/wide_ntt.h"

enum { N = 256, MAX_RANK = 4, Q_BITS = 13, P_BITS = 10, Q_BYTES = 416, P_BYTES = 320, SEED = 32 };
enum { MAX_CT = 1472 };

typedef struct {
  size_t rank;
  unsigned ring_id, eta, t_bits;
} saber_set;

typedef struct {
  PQVP_ALIGNED int8_t at[MAX_RANK][N];
} small_vector;

typedef struct {
  PQVP_ALIGNED uint16_t at[MAX_RANK][N];
} large_vector;

static bool in_software(const pqvp_backends* with) { return with->product.multiply == NULL; }

/* Software multiplies by a secret's transforms. A multiplier needs none, but no array is empty. */
static size_t transform_count(const saber_set* set, const pqvp_backends* with) {
  return in_software(with) ? set->rank : 1;
}

typedef struct {
  const small_vector* plain;
  const pqvp_wide_transform* transforms;
} secret;

/* Makes `s` ready for any number of products. `room` holds transform_count() transforms. */
static secret prepare(const saber_set* set, const pqvp_backends* with, pqvp_wide_transform* room,
                      const small_vector* s) {
  if (in_software(with)) {
    for (size_t i = 0; i < set->rank; ++i) pqvp_wide_ntt_small(&room[i], s->at[i]);
  }
  return (secret){s, room};
}

/* Only the low 13 bits of `sum` count. Over the integers it stays below rank * eta * 2^21. */
static void inner_product(const saber_set* set, const pqvp_backends* with, uint16_t* sum, secret s,
                          const large_vector* b) {
  const int8_t* const small[MAX_RANK] = {s.plain->at[0], s.plain->at[1], s.plain->at[2],
                                         s.plain->at[3]};
  const uint16_t* const large[MAX_RANK] = {b->at[0], b->at[1], b->at[2], b->at[3]};
  if (in_software(with)) {
    pqvp_wide_inner_product(sum, s.transforms, large, set->rank);
  } else {
    with->product.multiply(with->product.context, pqvp_ring_by_id(set->ring_id), sum, small, large,
                           set->rank);
  }
}

static void unpack_vector(const saber_set* set, large_vector* out, const uint8_t* in,
                          unsigned bits) {
  for (size_t i = 0; i < set->rank; ++i) pqvp_unpack(out->at[i], in + i * bits * N / 8, N, bits);
}

static void sample_secret(const saber_set* set, const pqvp_backends* with, small_vector* s,
                          const uint8_t* seed) {
  PQVP_ALIGNED uint8_t bytes[64 * 3 * MAX_RANK];
  const size_t each = (size_t)64 * set->eta;
  pqvp_kem_hash(with, PQVP_SHAKE128, bytes, each * set->rank, seed, SEED);
  for (size_t i = 0; i < set->rank; ++i) pqvp_sample_binomial(s->at[i], bytes + each * i, set->eta);
}

/* Packs the rounded product of the matrix, or its transpose, and s. */
static void multiply_matrix(const saber_set* set, const pqvp_backends* with, uint8_t* out,
                            const uint8_t* seed, secret s, bool transposed) {
  const size_t rank = set->rank;
  PQVP_ALIGNED uint8_t matrix[MAX_RANK * MAX_RANK * Q_BYTES];
  pqvp_kem_hash(with, PQVP_SHAKE128, matrix, rank * rank * Q_BYTES, seed, SEED);
  for (size_t i = 0; i < rank; ++i) {
    large_vector row;
    PQVP_ALIGNED uint16_t b[N];
    for (size_t j = 0; j < rank; ++j) {
      pqvp_unpack(row.at[j], matrix + Q_BYTES * (transposed ? j * rank + i : i * rank + j), N,
                  Q_BITS);
    }
    inner_product(set, with, b, s, &row);
    PQVP_ENTER(PQVP_PACKING);
    PQVP_UNROLL(8)
    for (size_t j = 0; j < N; ++j) b[j] = (uint16_t)((b[j] + 4) >> (Q_BITS - P_BITS));
    PQVP_LEAVE();
    pqvp_pack(out + i * P_BYTES, b, N, P_BITS);
  }
}

static void encrypt(const saber_set* set, const pqvp_backends* with, uint8_t* ct, const uint8_t* pk,
                    const uint8_t* message, const uint8_t* coins) {
  small_vector s;
  sample_secret(set, with, &s, coins);
  pqvp_wide_transform room[transform_count(set, with)];
  const secret ready = prepare(set, with, room, &s);
  multiply_matrix(set, with, ct, pk + set->rank * P_BYTES, ready, false);

  large_vector b;
  PQVP_ALIGNED uint16_t v[N];
  uint16_t m[N];
  unpack_vector(set, &b, pk, P_BITS);
  inner_product(set, with, v, ready, &b);
  pqvp_unpack(m, message, N, 1);
  PQVP_ENTER(PQVP_PACKING);
  const unsigned dropped = P_BITS - set->t_bits;
  PQVP_UNROLL(8)
  for (size_t i = 0; i < N; ++i) v[i] = (uint16_t)((v[i] + 4U - 512U * m[i]) >> dropped);
  PQVP_LEAVE();
  pqvp_pack(ct + set->rank * P_BYTES, v, N, set->t_bits);
}

/* Whether every coefficient is in range, as in any key that keygen made. */
static bool narrow_secret(const saber_set* set, small_vector* s, const large_vector* stored) {
  PQVP_ENTER(PQVP_PACKING);
  const int32_t eta = (int32_t)set->eta;
  int32_t outside = 0;
  for (size_t i = 0; i < set->rank; ++i) {
    PQVP_UNROLL(4)
    for (size_t j = 0; j < N; ++j) {
      const int32_t value = sign_extend(stored->at[i][j], Q_BITS);
      outside |= (eta - value) | (eta + value);
      s->at[i][j] = (int8_t)value;
    }
  }
  PQVP_LEAVE();
  return outside >= 0;
}

/* The inner product mod 2^10 for a secret of any coefficients, in software. With two digits of five
 * bits in the secret's place, each sum stays below 2^25. */
PQVP_APART void multiply_by_digits(const saber_set* set, uint16_t* sum, const large_vector* stored,
                                   const large_vector* b) {
  PQVP_ENTER(PQVP_MULTIPLYING);
  const uint16_t* const large[MAX_RANK] = {b->at[0], b->at[1], b->at[2], b->at[3]};
  uint16_t sums[2][N];
  for (unsigned place = 0; place < 2; ++place) {
    pqvp_wide_transform transforms[MAX_RANK];
    for (size_t i = 0; i < set->rank; ++i) {
      int8_t digits[N];
      for (size_t j = 0; j < N; ++j) digits[j] = (int8_t)(stored->at[i][j] >> 5 * place & 31);
      pqvp_wide_ntt_small(&transforms[i], digits);
    }
    pqvp_wide_inner_product(sums[place], transforms, large, set->rank);
  }
  for (size_t j = 0; j < N; ++j) sum[j] = (uint16_t)(sums[0][j] + 32 * sums[1][j]);
  PQVP_LEAVE();
}

static void decrypt(const saber_set* set, const pqvp_backends* with, uint8_t* message,
                    const uint8_t* ct, const uint8_t* sk) {
  large_vector stored;
  large_vector b;
  small_vector s;
  PQVP_ALIGNED uint16_t v[N];
  uint16_t c[N];
  unpack_vector(set, &stored, sk, Q_BITS);
  unpack_vector(set, &b, ct, P_BITS);
  if (narrow_secret(set, &s, &stored)) {
    pqvp_wide_transform room[transform_count(set, with)];
    inner_product(set, with, v, prepare(set, with, room, &s), &b);
  } else {
    multiply_by_digits(set, v, &stored, &b);
  }
  pqvp_unpack(c, ct + set->rank * P_BYTES, N, set->t_bits);
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t step = 1U << (P_BITS - set->t_bits);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < N; ++i) v[i] = (uint16_t)((v[i] + (260 - step / 2) - step * c[i]) >> 9);
  PQVP_LEAVE();
  pqvp_pack(message, v, N, 1);
}

static pqvp_kem_status keygen(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                              uint8_t* sk) {
  const saber_set* const set = kem->parameters;
  uint8_t* const matrix_seed = pk + set->rank * P_BYTES;
  uint8_t seed[SEED];
  small_vector s;
  draw(with, seed, SEED);
  pqvp_kem_hash(with, PQVP_SHAKE128, matrix_seed, SEED, seed, SEED);
  draw(with, seed, SEED);
  sample_secret(set, with, &s, seed);
  pqvp_wide_transform room[transform_count(set, with)];
  multiply_matrix(set, with, pk, matrix_seed, prepare(set, with, room, &s), true);

  for (size_t i = 0; i < set->rank; ++i, sk += Q_BYTES) {
    uint16_t wide[N];
    PQVP_ENTER(PQVP_PACKING);
    PQVP_UNROLL(8)
    for (size_t j = 0; j < N; ++j) wide[j] = (uint16_t)s.at[i][j];
    PQVP_LEAVE();
    pqvp_pack(sk, wide, N, Q_BITS);
  }
  pqvp_copy(sk, pk, kem->pk_bytes);
  pqvp_kem_hash(with, PQVP_SHA3_256, sk + kem->pk_bytes, SEED, pk, kem->pk_bytes);
  draw(with, sk + kem->pk_bytes + SEED, SEED);
  return PQVP_KEM_OK;
}

/* `key` holds K, and has room for the ciphertext's hash after it. */
static void derive_secret(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                          uint8_t key[2 * SEED], const uint8_t* ct) {
  pqvp_kem_hash(with, PQVP_SHA3_256, key + SEED, SEED, ct, kem->ct_bytes);
  pqvp_kem_hash(with, PQVP_SHA3_256, ss, SEED, key, 2 * SEED);
}

static pqvp_kem_status encaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                              uint8_t* ss, const uint8_t* pk) {
  PQVP_ALIGNED uint8_t message[2 * SEED]; /* then the key's hash */
  PQVP_ALIGNED uint8_t key[2 * SEED];     /* then the coins */
  draw(with, key, SEED);
  pqvp_kem_hash(with, PQVP_SHA3_256, message, SEED, key, SEED);
  pqvp_kem_hash(with, PQVP_SHA3_256, message + SEED, SEED, pk, kem->pk_bytes);
  pqvp_kem_hash(with, PQVP_SHA3_512, key, sizeof key, message, sizeof message);
  encrypt(kem->parameters, with, ct, pk, message, key + SEED);
  derive_secret(kem, with, ss, key, ct);
  return PQVP_KEM_OK;
}

static pqvp_kem_status decaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                              const uint8_t* ct, const uint8_t* sk) {
  const saber_set* const set = kem->parameters;
  const uint8_t* const pk = sk + set->rank * Q_BYTES;
  const uint8_t* const pk_hash = pk + kem->pk_bytes;
  PQVP_ALIGNED uint8_t message[2 * SEED];
  PQVP_ALIGNED uint8_t key[2 * SEED];
  uint8_t again[MAX_CT];
  decrypt(set, with, message, ct, sk);
  pqvp_copy(message + SEED, pk_hash, SEED);
  pqvp_kem_hash(with, PQVP_SHA3_512, key, sizeof key, message, sizeof message);
  encrypt(set, with, again, pk, message, key + SEED);
  pqvp_copy_if(pqvp_differ_mask(ct, again, kem->ct_bytes), key, pk_hash + SEED, SEED);
  derive_secret(kem, with, ss, key, ct);
  return PQVP_KEM_OK;
}

#define SABER(name, ring_id, rank, eta, t_bits)    \
  {name,                                           \
   PQVP_FAMILY_SABER,                              \
   (rank) * P_BYTES + SEED,                        \
   (rank) * (Q_BYTES + P_BYTES) + 3 * SEED,        \
   (rank) * P_BYTES + (t_bits) * N / 8,            \
   SEED,                                           \
   &(const saber_set){rank, ring_id, eta, t_bits}, \
   keygen,                                         \
   encaps,                                         \
   decaps}

const pqvp_kem pqvp_saber_kems[3] = {
    SABER("lightsaber", 1, 2, 5, 3),
    SABER("saber", 2, 3, 4, 4),
    SABER("firesaber", 3, 4, 3, 6),
};
