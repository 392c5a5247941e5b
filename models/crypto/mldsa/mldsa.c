/* FIPS 204, 6: key generation, signing and verification. Only signing holds the whole matrix. */
#include "models/crypto/mldsa/mldsa.h"

#include "models/crypto/kem/sampling.h"
#include "models/crypto/mldsa/message.h"
#include "models/crypto/mldsa/poly.h"

typedef pqvp_mldsa_poly poly;

enum {
  SEED = PQVP_MLDSA_SEED_BYTES,
  HASH = PQVP_MLDSA_MU_BYTES, /* also of tr, and of the secret seeds */
  T0_BITS = 13,
  T0_TOP = 1 << (T0_BITS - 1),
  T1_BITS = 10,
  MOST_W1_BYTES = 1024
};

/* A secret key begins with rho, and then has these. */
enum { KEY_AT = SEED, TR_AT = KEY_AT + SEED, SECRETS_AT = TR_AT + HASH };

static int32_t gamma1_of(const pqvp_mldsa* set) { return 1 << (set->z_bits - 1); }
static int32_t beta_of(const pqvp_mldsa* set) { return set->tau * set->eta; }

static void shake(const pqvp_backends* with, uint8_t* out, size_t out_bytes, const uint8_t* in,
                  size_t in_bytes) {
  pqvp_kem_hash(with, PQVP_SHAKE256, out, out_bytes, in, in_bytes);
}

/* From [-q, q) to [0, q). */
PQVP_INLINE int32_t lifted(int32_t x) { return x + (x >> 31 & MLDSA_Q); }
/* From [-q, 2q). */
PQVP_INLINE int32_t reduced(int32_t x) { return lifted(lifted(x) - MLDSA_Q); }

/* Negative unless |x| < bound. */
PQVP_INLINE int32_t margin(int32_t x, int32_t bound) { return (bound - 1 - x) | (bound - 1 + x); }

static bool is_below(const poly* p, int32_t bound) {
  int32_t least = 0;
  PQVP_UNROLL(8)
  for (unsigned i = 0; i < MLDSA_N; ++i) least |= margin(p->c[i], bound);
  return least >= 0;
}

typedef struct {
  int32_t gamma2;
  int32_t highs;       /* how many values the high part can take */
  uint32_t reciprocal; /* just above 2^48 / (2 gamma2) */
} rounding;

static rounding rounding_of(const pqvp_mldsa* set) {
  const int32_t highs = (MLDSA_Q - 1) / (2 * set->gamma2);
  return (rounding){set->gamma2, highs, (uint32_t)((1ULL << 48) / (MLDSA_Q - 1) + 1) * highs};
}

typedef struct {
  int32_t high, low;
} parts;

/* Of x in [0, q). */
PQVP_INLINE parts decompose(int32_t x, rounding by) {
  const int32_t high = (int32_t)(high_word((uint32_t)(x + by.gamma2 - 1), by.reciprocal) >> 16);
  const int32_t wraps = (by.highs - 1 - high) >> 31;
  return (parts){high & ~wraps, x - high * 2 * by.gamma2 + wraps};
}

void pqvp_mldsa_mu(const pqvp_mldsa* set, const pqvp_backends* with, uint8_t* mu, const uint8_t* pk,
                   const uint8_t* formatted, size_t bytes) {
  PQVP_ALIGNED uint8_t tr[HASH];
  shake(with, tr, HASH, pk, set->pk_bytes);
  pqvp_kem_hash_both(with, PQVP_SHAKE256, mu, HASH, tr, HASH, formatted, bytes);
}

static void keygen(const pqvp_mldsa* set, const pqvp_backends* with, uint8_t* pk, uint8_t* sk) {
  PQVP_ALIGNED uint8_t xi[SEED + 2];
  PQVP_ALIGNED uint8_t seeds[SEED + HASH + SEED];
  const uint8_t* const rho = seeds;
  const uint8_t* const secret_seed = seeds + SEED;
  draw(with, xi, SEED);
  xi[SEED] = set->k;
  xi[SEED + 1] = set->l;
  shake(with, seeds, sizeof seeds, xi, sizeof xi);
  pqvp_copy(pk, rho, SEED);
  pqvp_copy(sk, rho, SEED);
  pqvp_copy(sk + KEY_AT, secret_seed + HASH, SEED);

  uint8_t* s_out = sk + SECRETS_AT;
  uint8_t* t0_out = s_out + (size_t)(set->l + set->k) * (MLDSA_N / 8) * set->eta_bits;
  uint8_t* t1_out = pk + SEED;
  poly s1[set->l];
  for (unsigned j = 0; j < set->l; ++j) {
    pqvp_mldsa_expand_secret(set, with, &s1[j], secret_seed, j);
    s_out = pqvp_mldsa_pack(s_out, &s1[j], set->eta_bits, set->eta);
    pqvp_mldsa_ntt(&s1[j]);
  }
  for (unsigned i = 0; i < set->k; ++i) {
    poly row[set->l];
    poly t;
    poly* const s2 = &row[0];
    poly* const t1 = &row[1];
    pqvp_mldsa_expand_row(set, with, row, rho, i);
    pqvp_mldsa_product(&t, row, s1, set->l);
    pqvp_mldsa_expand_secret(set, with, s2, secret_seed, set->l + i);
    s_out = pqvp_mldsa_pack(s_out, s2, set->eta_bits, set->eta);
    PQVP_ENTER(PQVP_PACKING);
    PQVP_UNROLL(4)
    for (unsigned n = 0; n < MLDSA_N; ++n) {
      const int32_t whole = lifted(t.c[n] + s2->c[n]);
      t1->c[n] = (whole + T0_TOP - 1) >> T0_BITS;
      t.c[n] = whole - (t1->c[n] << T0_BITS);
    }
    PQVP_LEAVE();
    t1_out = pqvp_mldsa_pack(t1_out, t1, T1_BITS, 0);
    t0_out = pqvp_mldsa_pack(t0_out, &t, T0_BITS, T0_TOP);
  }
  shake(with, sk + TR_AT, HASH, pk, set->pk_bytes);
}

/* What the rounds of one signature share. The matrix and the secrets are transforms. */
typedef struct {
  PQVP_ALIGNED uint8_t commitment[HASH + MOST_W1_BYTES]; /* mu, then w1 */
  PQVP_ALIGNED uint8_t mask_seed[HASH];
  const poly *matrix, *s1, *s2, *t0;
} signer;

/* Makes y and w, and the challenge with which a signature begins. */
static void commit(const pqvp_mldsa* set, const pqvp_backends* with, signer* its, unsigned round,
                   poly* y, poly* w, uint8_t* challenge) {
  const rounding by = rounding_of(set);
  poly y_hat[set->l];
  for (unsigned j = 0; j < set->l; ++j) {
    pqvp_mldsa_expand_mask(set, with, &y[j], its->mask_seed, round * set->l + j);
    y_hat[j] = y[j];
    pqvp_mldsa_ntt(&y_hat[j]);
  }
  uint8_t* end = its->commitment + HASH;
  for (size_t i = 0; i < set->k; ++i) {
    poly w1;
    pqvp_mldsa_product(&w[i], its->matrix + i * set->l, y_hat, set->l);
    PQVP_ENTER(PQVP_PACKING);
    PQVP_UNROLL(4)
    for (unsigned n = 0; n < MLDSA_N; ++n) {
      w[i].c[n] = lifted(w[i].c[n]);
      w1.c[n] = decompose(w[i].c[n], by).high;
    }
    PQVP_LEAVE();
    end = pqvp_mldsa_pack(end, &w1, set->w1_bits, 0);
  }
  shake(with, challenge, set->challenge_bytes, its->commitment, end - its->commitment);
}

/* Takes c s2 from w. False if that leaves a low part too near to where the high part changes. */
static bool subtract_s2(const pqvp_mldsa* set, const signer* its, const poly* c, poly* w) {
  const rounding by = rounding_of(set);
  const int32_t bound = by.gamma2 - beta_of(set);
  int32_t least = 0;
  for (unsigned i = 0; i < set->k && least >= 0; ++i) {
    poly product;
    pqvp_mldsa_product(&product, c, &its->s2[i], 1);
    PQVP_ENTER(PQVP_PACKING);
    PQVP_UNROLL(4)
    for (unsigned n = 0; n < MLDSA_N; ++n) {
      w[i].c[n] = reduced(w[i].c[n] - product.c[n]);
      least |= margin(decompose(w[i].c[n], by).low, bound);
    }
    PQVP_LEAVE();
  }
  return least >= 0;
}

/* Turns y into z. False if that is too large. */
static bool add_s1(const pqvp_mldsa* set, const signer* its, const poly* c, poly* y) {
  for (unsigned j = 0; j < set->l; ++j) {
    poly product;
    pqvp_mldsa_product(&product, c, &its->s1[j], 1);
    PQVP_UNROLL(8)
    for (unsigned n = 0; n < MLDSA_N; ++n) y[j].c[n] += product.c[n];
    if (!is_below(&y[j], gamma1_of(set) - beta_of(set))) return false;
  }
  return true;
}

/* Lists where c t0 changes a high part of w. False if c t0 is too large, or the list too long. */
static bool make_hints(const pqvp_mldsa* set, const signer* its, const poly* c, const poly* w,
                       uint8_t* hints) {
  const rounding by = rounding_of(set);
  unsigned count = 0;
  __builtin_memset(hints, 0, set->omega);
  for (unsigned i = 0; i < set->k; ++i) {
    poly product;
    pqvp_mldsa_product(&product, c, &its->t0[i], 1);
    if (!is_below(&product, by.gamma2)) return false;
    PQVP_ENTER(PQVP_PACKING);
    for (unsigned n = 0; n < MLDSA_N; ++n) {
      const int32_t moved = reduced(w[i].c[n] + product.c[n]);
      if (decompose(moved, by).high == decompose(w[i].c[n], by).high) continue;
      if (count++ < set->omega) hints[count - 1] = (uint8_t)n;
    }
    PQVP_LEAVE();
    hints[set->omega + i] = (uint8_t)count;
  }
  return count <= set->omega;
}

/* One round. The check that fails most often comes first. */
static bool attempt(const pqvp_mldsa* set, const pqvp_backends* with, signer* its, unsigned round,
                    uint8_t* signature) {
  poly y[set->l];
  poly w[set->k];
  poly c;
  commit(set, with, its, round, y, w, signature);
  pqvp_mldsa_sample_in_ball(set, with, &c, signature);
  pqvp_mldsa_ntt(&c);
  uint8_t* const hints = signature + set->signature_bytes - set->omega - set->k;
  if (!subtract_s2(set, its, &c, w) || !add_s1(set, its, &c, y) ||
      !make_hints(set, its, &c, w, hints)) {
    return false;
  }
  uint8_t* out = signature + set->challenge_bytes;
  for (unsigned j = 0; j < set->l; ++j) {
    out = pqvp_mldsa_pack(out, &y[j], set->z_bits, gamma1_of(set));
  }
  return true;
}

static unsigned sign(const pqvp_mldsa* set, const pqvp_backends* with, uint8_t* signature,
                     const uint8_t* sk, pqvp_mldsa_message message) {
  const unsigned short_ones = set->l + set->k;
  poly secrets[short_ones + set->k];
  const uint8_t* in = sk + SECRETS_AT;
  for (unsigned i = 0; i < short_ones + set->k; ++i) {
    if (i < short_ones) {
      in = pqvp_mldsa_unpack(&secrets[i], in, set->eta_bits, set->eta);
      if (!is_below(&secrets[i], set->eta + 1)) return 0;
    } else {
      in = pqvp_mldsa_unpack(&secrets[i], in, T0_BITS, T0_TOP);
    }
    pqvp_mldsa_ntt(&secrets[i]);
  }
  poly matrix[set->k * set->l];
  for (size_t i = 0; i < set->k; ++i) pqvp_mldsa_expand_row(set, with, matrix + i * set->l, sk, i);

  signer its = {
      .matrix = matrix, .s1 = secrets, .s2 = secrets + set->l, .t0 = secrets + short_ones};
  if (message.is_mu) {
    pqvp_copy(its.commitment, message.bytes, HASH);
  } else {
    pqvp_kem_hash_both(with, PQVP_SHAKE256, its.commitment, HASH, sk + TR_AT, HASH, message.bytes,
                       message.count);
  }
  PQVP_ALIGNED uint8_t seeds[SEED + SEED + HASH]; /* K, rnd and mu */
  pqvp_copy(seeds, sk + KEY_AT, SEED);
  draw(with, seeds + SEED, SEED);
  pqvp_copy(seeds + SEED + SEED, its.commitment, HASH);
  shake(with, its.mask_seed, HASH, seeds, sizeof seeds);

  for (unsigned round = 0; round < PQVP_MLDSA_MOST_ROUNDS; ++round) {
    if (attempt(set, with, &its, round, signature)) return round + 1;
  }
  return 0;
}

/* Turns row `number` of the verifier's w into the signer's w1. */
static void use_hints(const pqvp_mldsa* set, poly* w, const uint8_t* hints, unsigned number) {
  PQVP_ENTER(PQVP_PACKING);
  const rounding by = rounding_of(set);
  const uint8_t* const ends = hints + set->omega;
  /* A hint moves it one step towards its low part's sign. */
  for (unsigned at = number == 0 ? 0 : ends[number - 1]; at < ends[number]; ++at) {
    int32_t* const x = &w->c[hints[at]];
    const parts of = decompose(lifted(*x), by);
    *x = (of.high + (of.low > 0 ? 1 : by.highs - 1)) % by.highs * 2 * by.gamma2;
  }
  PQVP_UNROLL(4)
  for (unsigned n = 0; n < MLDSA_N; ++n) w->c[n] = decompose(lifted(w->c[n]), by).high;
  PQVP_LEAVE();
}

static bool verify(const pqvp_mldsa* set, const pqvp_backends* with, const uint8_t* pk,
                   pqvp_mldsa_message message, const uint8_t* signature) {
  /* A z - c t1 2^d is one sum: c follows z, and -t1 2^d follows each row. */
  poly z[set->l + 1];
  const uint8_t* in = signature + set->challenge_bytes;
  for (unsigned j = 0; j < set->l; ++j) {
    in = pqvp_mldsa_unpack(&z[j], in, set->z_bits, gamma1_of(set));
    if (!is_below(&z[j], gamma1_of(set) - beta_of(set))) return false;
  }
  const uint8_t* const hints = in;
  if (!pqvp_mldsa_hints_are_well_formed(set, hints)) return false;
  pqvp_mldsa_sample_in_ball(set, with, &z[set->l], signature);
  for (unsigned j = 0; j <= set->l; ++j) pqvp_mldsa_ntt(&z[j]);

  PQVP_ALIGNED uint8_t commitment[HASH + MOST_W1_BYTES];
  if (message.is_mu) {
    pqvp_copy(commitment, message.bytes, HASH);
  } else {
    pqvp_mldsa_mu(set, with, commitment, pk, message.bytes, message.count);
  }
  uint8_t* end = commitment + HASH;
  in = pk + SEED;
  for (unsigned i = 0; i < set->k; ++i) {
    poly row[set->l + 1];
    poly w;
    poly* const t1 = &row[set->l];
    pqvp_mldsa_expand_row(set, with, row, pk, i);
    in = pqvp_mldsa_unpack(t1, in, T1_BITS, 0);
    PQVP_UNROLL(8)
    for (unsigned n = 0; n < MLDSA_N; ++n) t1->c[n] *= -(1 << T0_BITS);
    pqvp_mldsa_ntt(t1);
    pqvp_mldsa_product(&w, row, z, set->l + 1U);
    use_hints(set, &w, hints, i);
    end = pqvp_mldsa_pack(end, &w, set->w1_bits, 0);
  }
  PQVP_ALIGNED uint8_t challenge[HASH];
  shake(with, challenge, set->challenge_bytes, commitment, end - commitment);
  return pqvp_differ_mask(challenge, signature, set->challenge_bytes) == 0;
}

static const pqvp_mldsa_code code = {keygen, sign, verify, pqvp_mldsa_prehash};

/* Tables 1 and 2. */
const pqvp_mldsa pqvp_mldsa_sets[3] = {
    {"mldsa44", 1312, 2560, 2420, 4, 4, 2, 39, 80, 32, 3, 18, 6, (MLDSA_Q - 1) / 88, 4.25, &code},
    {"mldsa65", 1952, 4032, 3309, 6, 5, 4, 49, 55, 48, 4, 20, 4, (MLDSA_Q - 1) / 32, 5.1, &code},
    {"mldsa87", 2592, 4896, 4627, 8, 7, 2, 60, 75, 64, 3, 20, 4, (MLDSA_Q - 1) / 32, 3.85, &code},
};
