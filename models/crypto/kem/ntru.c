/* NTRU round 3: HPS and HRSS. Phi is 1 + x + ... + x^(n-1). */
#include "models/crypto/activity.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/families.h"
#include "models/crypto/kem/hashing.h"
#include "models/crypto/kem/invert.h"
#include "models/crypto/kem/ntru_codec.h"
#include "models/crypto/kem/product.h"
#include "models/crypto/kem/sampling.h"

enum {
  MAX_N = NTRU_MAX_N,
  MAX_TERNARY = 164,
  MAX_CT = 1230,
  MAX_RANDOM = 3895,
  MAX_DIGITS = 9,
  SEED = 32
};

typedef struct {
  unsigned ring_id;
  bool is_hrss;
} ntru_set;

typedef struct {
  PQVP_ALIGNED int8_t at[MAX_N];
} small_poly;

typedef struct {
  PQVP_ALIGNED uint16_t at[MAX_N];
} large_poly;

typedef struct {
  const pqvp_backends* with;
  const pqvp_ring* ring;
  size_t n;
  uint32_t mask; /* q - 1 */
  bool is_hrss;
} ntru_run;

static ntru_run begin(const pqvp_kem* kem, const pqvp_backends* with) {
  const ntru_set* const set = kem->parameters;
  const pqvp_ring* const ring = pqvp_ring_by_id(set->ring_id);
  return (ntru_run){with, ring, ring->n, ring->q - 1U, set->is_hrss};
}

static void multiply(ntru_run run, large_poly* out, const small_poly* a, const large_poly* b) {
  pqvp_kem_multiply(run.with, run.ring, out->at, a->at, b->at);
}

/* As signed ternary digits of `a` mod 2^bits, and b times each power of 3. */
PQVP_APART void multiply_by_digits(ntru_run run, large_poly* out, const large_poly* a,
                                   unsigned bits, const large_poly* b) {
  PQVP_ENTER(PQVP_PACKING);
  size_t terms = 0;
  uint32_t power = 1;
  for (; power < 1U << bits; power *= 3) ++terms;
  small_poly digits[MAX_DIGITS];
  large_poly multiples[MAX_DIGITS - 1];
  const int8_t* small[MAX_DIGITS];
  const uint16_t* large[MAX_DIGITS] = {b->at};
  uint16_t* const rest = out->at;
  /* Half of `power` has a 1 in every digit, which each digit then gives back. */
  PQVP_UNROLL(4)
  for (size_t i = 0; i < run.n; ++i)
    rest[i] = (uint16_t)((a->at[i] + power / 2) & ((1U << bits) - 1));
  for (size_t t = 0; t < terms; ++t) {
    small[t] = digits[t].at;
    PQVP_UNROLL(4)
    for (size_t i = 0; i < run.n; ++i) {
      const uint32_t above = third(rest[i]);
      digits[t].at[i] = (int8_t)(rest[i] - opaque(3) * above - 1);
      rest[i] = (uint16_t)above;
    }
    if (t == 0) continue;
    large[t] = multiples[t - 1].at;
    PQVP_UNROLL(8)
    for (size_t i = 0; i < run.n; ++i)
      multiples[t - 1].at[i] = (uint16_t)(opaque(3) * large[t - 1][i] & run.mask);
  }
  PQVP_LEAVE();
  run.with->product.multiply(run.with->product.context, run.ring, out->at, small, large, terms);
}

/* a' * b, for an a' that depends only on a and equals it mod 2^bits. */
static void multiply_large(ntru_run run, large_poly* out, const large_poly* a, unsigned bits,
                           const large_poly* b) {
  if (run.with->product.multiply != NULL) {
    multiply_by_digits(run, out, a, bits, b);
  } else {
    pqvp_kem_multiply_large(run.ring, out->at, a->at, b->at);
  }
}

static void widen(ntru_run run, large_poly* out, const small_poly* in) {
  PQVP_UNROLL(8)
  for (size_t i = 0; i < run.n; ++i) out->at[i] = (uint16_t)((uint32_t)in->at[i] & run.mask);
}

/* Centres mod q, then reduces mod 3 and Phi. */
static void to_ternary(ntru_run run, small_poly* out, const large_poly* in) {
  const unsigned bits = ntru_q_bits(run.ring);
  const int32_t last = sign_extend(in->at[run.n - 1], bits);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < run.n; ++i) out->at[i] = centred_mod3(sign_extend(in->at[i], bits) - last);
}

/* Times 3 for HPS, and 3 (x - 1) for HRSS: what turns g into the key's numerator. */
static void scale(ntru_run run, large_poly* f) {
  const uint32_t of_previous = run.is_hrss ? 3 : 0;
  const uint32_t of_own = run.is_hrss ? -3U : 3;
  uint32_t previous = f->at[run.n - 1];
  PQVP_UNROLL(4)
  for (size_t i = 0; i < run.n; ++i) {
    const uint32_t own = f->at[i];
    f->at[i] = (uint16_t)((of_previous * previous + of_own * own) & run.mask);
    previous = own;
  }
}

/* c += sign * Lift(m). For HRSS that is (x - 1) b, for the ternary b = m / (x - 1) mod (3, Phi). */
static void add_lifted(ntru_run run, large_poly* c, int32_t sign, const small_poly* m) {
  if (!run.is_hrss) {
    PQVP_UNROLL(4)
    for (size_t i = 0; i < run.n; ++i)
      c->at[i] = (uint16_t)((uint32_t)(c->at[i] + sign * m->at[i]) & run.mask);
    return;
  }
  int32_t total = 0;
  PQVP_UNROLL(8)
  for (size_t i = 0; i < run.n; ++i) total += m->at[i];
  int32_t previous = 0;
  for (size_t i = 0; i < run.n; ++i) {
    const int32_t b = (int32_t)centred_mod3(previous - m->at[i] - total);
    c->at[i] = (uint16_t)((uint32_t)(c->at[i] + sign * (previous - b)) & run.mask);
    previous = b;
  }
}

static void sample_pair(ntru_run run, small_poly* first, small_poly* second, bool for_key) {
  const size_t each = run.n - 1;
  uint8_t bytes[MAX_RANDOM];
  draw(run.with, bytes, each + (run.is_hrss ? each : each * 30 / 8));
  pqvp_ntru_sample(run.ring, first->at, bytes, run.is_hrss && for_key);
  if (run.is_hrss) {
    pqvp_ntru_sample(run.ring, second->at, bytes + each, for_key);
  } else {
    pqvp_ntru_sample_fixed_weight(run.ring, second->at, bytes + each);
  }
}

/* 1 / a mod (q, Phi). Each of Newton's four steps doubles the bits that are right, and needs no
 * others, so the early ones take few digits. */
static void invert(ntru_run run, large_poly* v, const large_poly* a) {
  small_poly bits;
  large_poly error;
  large_poly next;
  for (size_t i = 0; i < run.n; ++i) bits.at[i] = (int8_t)((a->at[i] ^ a->at[run.n - 1]) & 1);
  pqvp_invert_small(run.ring, 2, bits.at, bits.at);
  widen(run, v, &bits);
  for (unsigned left = 4; left > 0; --left) {
    const unsigned right = ((ntru_q_bits(run.ring) - 1) >> left) + 1;
    multiply_large(run, &error, v, right, a);
    error.at[0] -= 2;
    PQVP_UNROLL(8)
    for (size_t i = 0; i < run.n; ++i) error.at[i] = (uint16_t)(-(uint32_t)error.at[i] & run.mask);
    multiply_large(run, &next, v, right, &error);
    PQVP_UNROLL(8)
    for (size_t i = 0; i < run.n; ++i) v->at[i] = next.at[i];
  }
}

static void reduce_mod_phi(ntru_run run, large_poly* f) {
  const uint32_t last = f->at[run.n - 1];
  PQVP_UNROLL(8)
  for (size_t i = 0; i < run.n; ++i) f->at[i] = (uint16_t)((f->at[i] - last) & run.mask);
}

static pqvp_kem_status keygen(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                              uint8_t* sk) {
  const ntru_run run = begin(kem, with);
  const size_t ternary = ntru_ternary_bytes(run.ring);
  small_poly f;
  small_poly g;
  large_poly a;
  large_poly b;
  large_poly v;
  sample_pair(run, &f, &g, true);
  widen(run, &b, &g);
  scale(run, &b);
  multiply(run, &a, &f, &b);
  invert(run, &v, &a);

  multiply(run, &a, &g, &v);
  scale(run, &a);
  multiply(run, &b, &g, &a);
  scale(run, &b);
  pqvp_pack(pk, b.at, run.n - 1, ntru_q_bits(run.ring));

  multiply(run, &a, &f, &v);
  multiply(run, &b, &f, &a);
  reduce_mod_phi(run, &b);
  pqvp_ntru_pack_ternary(run.ring, sk, f.at);
  pqvp_invert_small(run.ring, 3, f.at, f.at);
  pqvp_ntru_pack_ternary(run.ring, sk + ternary, f.at);
  pqvp_pack(sk + 2 * ternary, b.at, run.n - 1, ntru_q_bits(run.ring));
  draw(with, sk + kem->sk_bytes - SEED, SEED);
  return PQVP_KEM_OK;
}

static void derive_secret(ntru_run run, uint8_t* ss, const small_poly* r, const small_poly* m) {
  const size_t ternary = ntru_ternary_bytes(run.ring);
  PQVP_ALIGNED uint8_t packed[2 * MAX_TERNARY];
  pqvp_ntru_pack_ternary(run.ring, packed, r->at);
  pqvp_ntru_pack_ternary(run.ring, packed + ternary, m->at);
  pqvp_kem_hash(run.with, PQVP_SHA3_256, ss, SEED, packed, 2 * ternary);
}

static pqvp_kem_status encaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                              uint8_t* ss, const uint8_t* pk) {
  const ntru_run run = begin(kem, with);
  small_poly r;
  small_poly m;
  large_poly h;
  large_poly c;
  sample_pair(run, &r, &m, false);
  pqvp_ntru_unpack_sum_zero(run.ring, h.at, pk);
  multiply(run, &c, &r, &h);
  add_lifted(run, &c, 1, &m);
  pqvp_pack(ct, c.at, run.n - 1, ntru_q_bits(run.ring));
  derive_secret(run, ss, &r, &m);
  return PQVP_KEM_OK;
}

/* Zero if m is a message of the scheme. */
static uint32_t message_fault(ntru_run run, const small_poly* m) {
  if (run.is_hrss) return 0;
  uint32_t sum = 0;
  uint32_t weight = 0;
  PQVP_UNROLL(4)
  for (size_t i = 0; i < run.n; ++i) {
    sum += (uint32_t)m->at[i];
    weight += (uint32_t)m->at[i] & 1;
  }
  return sum | (weight ^ ntru_weight(run.ring));
}

/* Reduces mod Phi. Returns zero if that is ternary. */
static uint32_t narrow(ntru_run run, small_poly* out, const large_poly* in) {
  const uint32_t offset = 1U - in->at[run.n - 1];
  uint32_t outside = 0;
  PQVP_UNROLL(4)
  for (size_t i = 0; i < run.n; ++i) {
    const uint32_t raised = (in->at[i] + offset) & run.mask;
    outside |= 2 - raised;
    out->at[i] = (int8_t)(raised - 1);
  }
  return negative_mask(outside);
}

static pqvp_kem_status decaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                              const uint8_t* ct, const uint8_t* sk) {
  const ntru_run run = begin(kem, with);
  const size_t ternary = ntru_ternary_bytes(run.ring);
  const unsigned bits = ntru_q_bits(run.ring);
  small_poly s;
  small_poly m;
  large_poly c;
  large_poly a;
  large_poly product;
  pqvp_ntru_unpack_sum_zero(run.ring, c.at, ct);
  pqvp_ntru_unpack_ternary(run.ring, s.at, sk);
  multiply(run, &product, &s, &c);
  to_ternary(run, &m, &product);
  widen(run, &a, &m);
  pqvp_ntru_unpack_ternary(run.ring, s.at, sk + ternary);
  multiply(run, &product, &s, &a);
  to_ternary(run, &m, &product);

  add_lifted(run, &c, -1, &m);
  pqvp_unpack(a.at, sk + 2 * ternary, run.n - 1, bits);
  a.at[run.n - 1] = 0;
  multiply_large(run, &product, &c, bits, &a);
  const size_t padding = (size_t)8 * kem->ct_bytes - (run.n - 1) * bits;
  const uint32_t fault = narrow(run, &s, &product) | message_fault(run, &m) |
                         (uint32_t)ct[kem->ct_bytes - 1] >> (8 - padding);

  PQVP_ALIGNED uint8_t rejection[SEED + MAX_CT];
  PQVP_ALIGNED uint8_t other[SEED];
  pqvp_copy(rejection, sk + kem->sk_bytes - SEED, SEED);
  pqvp_copy(rejection + SEED, ct, kem->ct_bytes);
  pqvp_kem_hash(with, PQVP_SHA3_256, other, SEED, rejection, SEED + kem->ct_bytes);
  derive_secret(run, ss, &s, &m);
  pqvp_copy_if(nonzero_mask(fault), ss, other, SEED);
  return PQVP_KEM_OK;
}

#define NTRU(name, ring_id, is_hrss, pk, sk)                                           \
  {name,   PQVP_FAMILY_NTRU, pk,    sk, pk, SEED, &(const ntru_set){ring_id, is_hrss}, \
   keygen, encaps,           decaps}

const pqvp_kem pqvp_ntru_kems[4] = {
    NTRU("ntruhps2048509", 10, false, 699, 935),
    NTRU("ntruhps2048677", 11, false, 930, 1234),
    NTRU("ntruhps4096821", 12, false, 1230, 1590),
    NTRU("ntruhrss701", 13, true, 1138, 1450),
};
