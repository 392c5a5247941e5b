/* Keys and the matrix exist only in the NTT's domain. Software multiplies there; for a back end
 * they are first transformed back. */
#include "models/crypto/kem/kyber_pke.h"

#include "models/crypto/activity.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/hashing.h"
#include "models/crypto/kem/ntt.h"
#include "models/crypto/kem/sampling.h"

enum { N = KYBER_N, Q = KYBER_Q, SEED = KYBER_SEED, MAX_RANK = KYBER_MAX_RANK, ERROR_ETA = 2 };

typedef struct {
  PQVP_ALIGNED uint16_t at[MAX_RANK * N];
} large_vector;

typedef struct {
  PQVP_ALIGNED int8_t small[MAX_RANK * N];
  large_vector transformed;
} secret_vector;

static bool offloads(const pqvp_backends* with) { return with->product.multiply != NULL; }

static void sample_noise(const pqvp_backends* with, int8_t* out, const uint8_t* seed, size_t nonce,
                         unsigned eta) {
  PQVP_ALIGNED uint8_t in[SEED + 1];
  PQVP_ALIGNED uint8_t bytes[64 * 3];
  pqvp_copy(in, seed, SEED);
  in[SEED] = (uint8_t)nonce;
  pqvp_kem_hash(with, PQVP_SHAKE256, bytes, (size_t)64 * eta, in, sizeof in);
  pqvp_sample_binomial(out, bytes, eta);
}

/* Keeps the 12-bit fields that are below q, until `end`. Returns where the next one goes. */
static uint16_t* keep_below_q(uint16_t* out, const uint16_t* end, const uint8_t* in, size_t bytes) {
  PQVP_ENTER(PQVP_SAMPLING);
  const uint8_t* const last = in + bytes;
  /* Far from the end, a refused value is simply overwritten by the next. */
  for (; in != last && end - out >= 8; in += 12) {
    PQVP_UNROLL(4)
    for (size_t i = 0; i < 12; i += 3) {
      const uint32_t low = in[i] | (in[i + 1] & 15U) << 8;
      const uint32_t high = in[i + 1] >> 4 | (uint32_t)in[i + 2] << 4;
      *out = (uint16_t)low;
      out += low < Q;
      *out = (uint16_t)high;
      out += high < Q;
    }
  }
  for (; in != last && out != end; in += 3) {
    const uint32_t both = in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16;
    if (both % 4096 < Q) *out++ = both % 4096;
    if (both >> 12 < Q && out != end) *out++ = (uint16_t)(both >> 12);
  }
  PQVP_LEAVE();
  return out;
}

static void sample_row(const pqvp_kyber_set* set, const pqvp_backends* with, large_vector* row,
                       const uint8_t* rho, size_t i, bool transposed) {
  enum { BLOCK = 168 };
  PQVP_ALIGNED uint8_t in[SEED + 2];
  PQVP_ALIGNED uint8_t bytes[3 * BLOCK];
  pqvp_sponge sponge;
  pqvp_copy(in, rho, SEED);
  for (size_t j = 0; j < set->rank; ++j) {
    in[SEED] = (uint8_t)(transposed ? i : j);
    in[SEED + 1] = (uint8_t)(transposed ? j : i);
    const uint16_t* const end = row->at + (j + 1) * N;
    pqvp_kem_stream(with, &sponge, PQVP_SHAKE128, bytes, sizeof bytes, in, sizeof in);
    uint16_t* next = keep_below_q(row->at + j * N, end, bytes, sizeof bytes);
    while (next != end) {
      pqvp_kem_stream_more(with, &sponge, bytes, BLOCK);
      next = keep_below_q(next, end, bytes, BLOCK);
    }
  }
}

static void transform_secret(const pqvp_kyber_set* set, secret_vector* s) {
  for (size_t i = 0; i < set->rank * N; i += N) pqvp_ntt_small(s->transformed.at + i, s->small + i);
}

static void transform_back(const pqvp_kyber_set* set, large_vector* v) {
  for (size_t i = 0; i < set->rank * N; i += N) pqvp_ntt_inverse(v->at + i);
}

static void offload(const pqvp_kyber_set* set, const pqvp_backends* with, uint16_t* sum,
                    const int8_t* s, const large_vector* v) {
  const int8_t* small[MAX_RANK];
  const uint16_t* large[MAX_RANK];
  for (size_t i = 0; i < MAX_RANK; ++i) {
    small[i] = s + i * N;
    large[i] = v->at + i * N;
  }
  with->product.multiply(with->product.context, pqvp_ring_by_id(set->ring_id), sum, small, large,
                         set->rank);
}

/* The coefficients of s . v, for a `v` in the NTT's domain, which it may spoil. */
static void inner_product(const pqvp_kyber_set* set, const pqvp_backends* with, uint16_t* sum,
                          const secret_vector* s, large_vector* v) {
  if (offloads(with)) {
    transform_back(set, v);
    offload(set, with, sum, s->small, v);
  } else {
    pqvp_ntt_inner_product(sum, v->at, s->transformed.at, set->rank);
    pqvp_ntt_inverse(sum);
  }
}

static void reduce_and_pack(uint8_t* out, uint16_t* f) {
  PQVP_ENTER(PQVP_PACKING);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < N; ++i) f[i] = kyber_reduce(f[i]);
  PQVP_LEAVE();
  pqvp_pack(out, f, N, 12);
}

/* Adds the error too. Nothing need be reduced: a multiple of q only changes bits that are dropped.
 */
static void compress(uint8_t* out, uint16_t* f, const int8_t* error, unsigned bits) {
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t offset = ((uint32_t)Q << bits) + Q / 2;
  PQVP_UNROLL(8)
  for (size_t i = 0; i < N; ++i)
    f[i] = (uint16_t)kyber_quotient(((uint32_t)(f[i] + error[i]) << bits) + offset);
  PQVP_LEAVE();
  pqvp_pack(out, f, N, bits);
}

static void decompress(uint16_t* f, const uint8_t* in, size_t count, unsigned bits) {
  pqvp_unpack(f, in, count, bits);
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t step = (uint32_t)Q << (16 - bits);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < count; ++i) f[i] = (uint16_t)((f[i] * step + 0x8000) >> 16);
  PQVP_LEAVE();
}

void pqvp_kyber_generate(const pqvp_kyber_set* set, const pqvp_backends* with, uint8_t* pk,
                         uint8_t* sk, const uint8_t* seeds) {
  const size_t rank = set->rank;
  secret_vector s;
  for (size_t i = 0; i < rank; ++i) sample_noise(with, s.small + i * N, seeds + SEED, i, set->eta);
  transform_secret(set, &s);
  for (size_t i = 0; i < rank; ++i) {
    reduce_and_pack(sk + i * KYBER_POLY_BYTES, s.transformed.at + i * N);
  }

  for (size_t i = 0; i < rank; ++i) {
    large_vector row;
    PQVP_ALIGNED uint16_t t[N];
    int8_t error[N];
    sample_row(set, with, &row, seeds, i, false);
    sample_noise(with, error, seeds + SEED, rank + i, set->eta);
    if (offloads(with)) {
      inner_product(set, with, t, &s, &row);
      PQVP_UNROLL(8)
      for (size_t j = 0; j < N; ++j) t[j] = kyber_reduce((uint32_t)(t[j] + error[j] + Q));
      pqvp_ntt(t);
    } else {
      pqvp_ntt_inner_product(t, row.at, s.transformed.at, rank);
      pqvp_ntt_small(row.at, error);
      PQVP_UNROLL(8)
      for (size_t j = 0; j < N; ++j) t[j] += row.at[j];
    }
    reduce_and_pack(pk + i * KYBER_POLY_BYTES, t);
  }
  pqvp_copy(pk + rank * KYBER_POLY_BYTES, seeds, SEED);
}

void pqvp_kyber_encrypt(const pqvp_kyber_set* set, const pqvp_backends* with, uint8_t* ct,
                        const uint8_t* pk, const uint8_t* message, const uint8_t* coins) {
  const size_t rank = set->rank;
  secret_vector y;
  for (size_t i = 0; i < rank; ++i) sample_noise(with, y.small + i * N, coins, i, set->eta);
  if (!offloads(with)) transform_secret(set, &y);

  large_vector row;
  PQVP_ALIGNED uint16_t sum[N];
  int8_t error[N];
  for (size_t i = 0; i < rank; ++i, ct += set->du * N / 8) {
    sample_row(set, with, &row, pk + rank * KYBER_POLY_BYTES, i, true);
    inner_product(set, with, sum, &y, &row);
    sample_noise(with, error, coins, rank + i, ERROR_ETA);
    compress(ct, sum, error, set->du);
  }

  pqvp_unpack(row.at, pk, rank * N, 12);
  inner_product(set, with, sum, &y, &row);
  sample_noise(with, error, coins, 2 * rank, ERROR_ETA);
  pqvp_unpack(row.at, message, N, 1);
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t half = opaque((Q + 1) / 2);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < N; ++i) sum[i] += (uint16_t)(half * row.at[i]);
  PQVP_LEAVE();
  compress(ct, sum, error, set->dv);
}

/* Whether every coefficient is in range, as in any key that keygen made. */
static bool recover_secret(const pqvp_kyber_set* set, secret_vector* s, const uint8_t* sk) {
  pqvp_unpack(s->transformed.at, sk, set->rank * N, 12);
  transform_back(set, &s->transformed);
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t eta = set->eta;
  const size_t count = set->rank * N;
  uint32_t outside = 0;
  PQVP_UNROLL(8)
  for (size_t i = 0; i < count; ++i) {
    const uint32_t raised = kyber_reduce(s->transformed.at[i] + eta);
    outside |= 2 * eta - raised;
    s->small[i] = (int8_t)(raised - eta);
  }
  PQVP_LEAVE();
  return negative_mask(outside) == 0;
}

void pqvp_kyber_decrypt(const pqvp_kyber_set* set, const pqvp_backends* with, uint8_t* message,
                        const uint8_t* ct, const uint8_t* sk) {
  const size_t count = set->rank * N;
  secret_vector s;
  large_vector u;
  PQVP_ALIGNED uint16_t sum[N];
  decompress(u.at, ct, count, set->du);
  if (offloads(with) && recover_secret(set, &s, sk)) {
    offload(set, with, sum, s.small, &u);
  } else {
    pqvp_unpack(s.transformed.at, sk, count, 12);
    for (size_t i = 0; i < count; i += N) pqvp_ntt(u.at + i);
    pqvp_ntt_inner_product(sum, s.transformed.at, u.at, set->rank);
    pqvp_ntt_inverse(sum);
  }
  uint16_t* const v = u.at;
  decompress(v, ct + set->du * count / 8, N, set->dv);
  PQVP_ENTER(PQVP_PACKING);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < N; ++i)
    v[i] = (uint16_t)kyber_quotient(2 * (uint32_t)(v[i] - sum[i] + Q) + Q / 2);
  PQVP_LEAVE();
  pqvp_pack(message, v, N, 1);
}

bool pqvp_kyber_is_reduced(const pqvp_kyber_set* set, const uint8_t* pk) {
  PQVP_ENTER(PQVP_PACKING);
  const uint8_t* const end = pk + set->rank * KYBER_POLY_BYTES;
  uint32_t above = 0;
  PQVP_UNROLL(4)
  for (; pk != end; pk += 3) {
    above |= (Q - 1 - (pk[0] | (pk[1] & 15U) << 8)) | (Q - 1 - (pk[1] >> 4 | (uint32_t)pk[2] << 4));
  }
  PQVP_LEAVE();
  return negative_mask(above) == 0;
}
