/* FIPS 204, 7.3. */
#include "models/crypto/mldsa/poly.h"

enum { RATE_128 = 168, RATE_256 = 136, LONG_SEED = 64 };

/* Bytes of a SHAKE, as many as turn out to be needed. */
typedef struct {
  PQVP_ALIGNED uint8_t bytes[5 * RATE_128];
  const uint8_t* end;
  pqvp_sponge sponge;
} stream;

/* The input is the seed, and then the number in two bytes. */
static const uint8_t* begin(stream* from, const pqvp_backends* with, pqvp_hash_function function,
                            size_t bytes, const uint8_t* seed, size_t seed_bytes, unsigned number) {
  PQVP_ALIGNED uint8_t in[LONG_SEED + 2];
  pqvp_copy(in, seed, seed_bytes);
  in[seed_bytes] = (uint8_t)number;
  in[seed_bytes + 1] = (uint8_t)(number >> 8);
  pqvp_kem_stream(with, &from->sponge, function, from->bytes, bytes, in, seed_bytes + 2);
  from->end = from->bytes + bytes;
  return from->bytes;
}

static const uint8_t* refill(stream* from, const pqvp_backends* with, size_t rate) {
  pqvp_kem_stream_more(with, &from->sponge, from->bytes, rate);
  from->end = from->bytes + rate;
  return from->bytes;
}

PQVP_INLINE int32_t* take_if_below_q(int32_t* next, const uint8_t* in) {
  *next = in[0] | in[1] << 8 | (in[2] & 0x7F) << 16;
  return *next < MLDSA_Q ? next + 1 : next;
}

void pqvp_mldsa_expand_row(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* row,
                           const uint8_t* rho, unsigned number) {
  PQVP_ENTER(PQVP_SAMPLING);
  stream from;
  for (unsigned j = 0; j < set->l; ++j) {
    const uint8_t* in = begin(&from, with, PQVP_SHAKE128, sizeof from.bytes, rho,
                              PQVP_MLDSA_SEED_BYTES, number << 8 | j);
    int32_t* next = row[j].c;
    /* So many candidates can neither overfill the polynomial nor use up the bytes. */
    PQVP_UNROLL(8)
    for (unsigned i = 0; i < MLDSA_N; ++i, in += 3) next = take_if_below_q(next, in);
    for (; next != row[j].c + MLDSA_N; in += 3) {
      if (in == from.end) in = refill(&from, with, RATE_128);
      next = take_if_below_q(next, in);
    }
  }
  PQVP_LEAVE();
}

void pqvp_mldsa_expand_secret(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* s,
                              const uint8_t* seed, unsigned number) {
  PQVP_ENTER(PQVP_SAMPLING);
  const int32_t eta = set->eta;
  const uint32_t values = 2 * eta + 1;
  const uint32_t limit = 16 / values * values;
  const pqvp_divisor by = divisor_of(values);
  stream from;
  const uint8_t* in = begin(&from, with, PQVP_SHAKE256, RATE_256, seed, LONG_SEED, number);
  for (unsigned count = 0; count < MLDSA_N; ++in) {
    if (in == from.end) in = refill(&from, with, RATE_256);
    const uint32_t low = *in & 15U;
    const uint32_t high = *in >> 4;
    if (low < limit) s->c[count++] = eta - (int32_t)reduce_short(low, by);
    if (high < limit && count < MLDSA_N) s->c[count++] = eta - (int32_t)reduce_short(high, by);
  }
  PQVP_LEAVE();
}

void pqvp_mldsa_expand_mask(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* y,
                            const uint8_t* seed, unsigned number) {
  PQVP_ENTER(PQVP_SAMPLING);
  stream from;
  begin(&from, with, PQVP_SHAKE256, (size_t)MLDSA_N / 8 * set->z_bits, seed, LONG_SEED, number);
  pqvp_mldsa_unpack(y, from.bytes, set->z_bits, 1 << (set->z_bits - 1));
  PQVP_LEAVE();
}

void pqvp_mldsa_sample_in_ball(const pqvp_mldsa* set, const pqvp_backends* with, pqvp_mldsa_poly* c,
                               const uint8_t* challenge) {
  PQVP_ENTER(PQVP_SAMPLING);
  stream from;
  pqvp_kem_stream(with, &from.sponge, PQVP_SHAKE256, from.bytes, RATE_256, challenge,
                  set->challenge_bytes);
  from.end = from.bytes + RATE_256;
  uint64_t signs = pqvp_load32(from.bytes) | (uint64_t)pqvp_load32(from.bytes + 4) << 32;
  const uint8_t* in = from.bytes + 8;
  __builtin_memset(c, 0, sizeof *c);
  for (unsigned i = MLDSA_N - set->tau; i < MLDSA_N; ++in) {
    if (in == from.end) in = refill(&from, with, RATE_256);
    if (*in > i) continue;
    c->c[i++] = c->c[*in];
    c->c[*in] = 1 - 2 * (int32_t)(signs & 1);
    signs >>= 1;
  }
  PQVP_LEAVE();
}
