/* Inverted binary Ring-LWE encryption, mod x^n + 1 and 256. The shared secret is the message.
 *
 * A large coefficient is a byte and a binary one a bit, least significant first. The public key is
 * a and then p = r1 - a r2, the secret key r2, and the ciphertext c1 and then c2. */
#include "models/crypto/activity.h"
#include "models/crypto/kem/families.h"
#include "models/crypto/kem/product.h"
#include "models/crypto/kem/sampling.h"
#include "models/crypto/kem/wide_ntt.h"

enum { MAX_N = 512 };

typedef struct {
  PQVP_ALIGNED int8_t at[MAX_N];
} binary_poly;

typedef struct {
  PQVP_ALIGNED uint16_t at[MAX_N];
} large_poly;

static const pqvp_ring* ring_of(const pqvp_kem* kem) {
  return pqvp_ring_by_id(*(const unsigned*)kem->parameters);
}

static void unpack_bits(binary_poly* out, const uint8_t* in, size_t n) {
  PQVP_ENTER(PQVP_PACKING);
  for (size_t i = 0; i < n / 8; ++i) {
    const uint32_t byte = in[i];
    PQVP_UNROLL(8)
    for (size_t bit = 0; bit < 8; ++bit) out->at[8 * i + bit] = (int8_t)(byte >> bit & 1);
  }
  PQVP_LEAVE();
}

PQVP_APART void multiply_by_ntt(uint16_t* out, const int8_t* binary, const uint16_t* large) {
  pqvp_wide_transform transformed;
  pqvp_wide_ntt_small(&transformed, binary);
  pqvp_wide_inner_product(out, &transformed, &large, 1);
}

/* Only the low byte of a coefficient of `out` counts. */
static void multiply(const pqvp_backends* with, const pqvp_ring* ring, large_poly* out,
                     const binary_poly* binary, const uint8_t* bytes) {
  const size_t n = ring->n;
  large_poly large;
  PQVP_ENTER(PQVP_PACKING);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < n; ++i) large.at[i] = bytes[i];
  PQVP_LEAVE();
  if (with->product.multiply == NULL && n == 256) {
    multiply_by_ntt(out->at, binary->at, large.at);
  } else {
    pqvp_kem_multiply(with, ring, out->at, binary->at, large.at);
  }
}

/* out = sign * f + the bits of `error`. */
static void add_error(uint8_t* out, int sign, const large_poly* f, const uint8_t* error, size_t n) {
  PQVP_ENTER(PQVP_PACKING);
  for (size_t i = 0; i < n / 8; ++i) {
    const int byte = error[i];
    PQVP_UNROLL(8)
    for (size_t bit = 0; bit < 8; ++bit)
      out[8 * i + bit] = (uint8_t)(sign * f->at[8 * i + bit] + (byte >> bit & 1));
  }
  PQVP_LEAVE();
}

static pqvp_kem_status keygen(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                              uint8_t* sk) {
  const pqvp_ring* const ring = ring_of(kem);
  const size_t n = ring->n;
  uint8_t r1[MAX_N / 8];
  binary_poly r2;
  large_poly product;
  draw(with, pk, n);
  draw(with, r1, n / 8);
  draw(with, sk, n / 8);
  unpack_bits(&r2, sk, n);
  multiply(with, ring, &product, &r2, pk);
  add_error(pk + n, -1, &product, r1, n);
  return PQVP_KEM_OK;
}

static pqvp_kem_status encaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                              uint8_t* ss, const uint8_t* pk) {
  const pqvp_ring* const ring = ring_of(kem);
  const size_t n = ring->n;
  uint8_t errors[3 * MAX_N / 8];
  binary_poly bits;
  large_poly product;
  draw(with, ss, n / 8);
  draw(with, errors, 3 * n / 8);
  unpack_bits(&bits, errors, n);
  for (size_t part = 0; part < 2; ++part) {
    multiply(with, ring, &product, &bits, pk + part * n);
    add_error(ct + part * n, 1, &product, errors + (part + 1) * n / 8, n);
  }
  unpack_bits(&bits, ss, n);
  PQVP_ENTER(PQVP_PACKING);
  PQVP_UNROLL(8)
  for (size_t i = 0; i < n; ++i) ct[n + i] ^= (uint8_t)(bits.at[i] << 7);
  PQVP_LEAVE();
  return PQVP_KEM_OK;
}

/* Binary errors do not average 0: the noise in coefficient i has the mean i - (n - 3) / 2. With
 * that taken off, a bit is 1 if its coefficient lies strictly between q / 4 and 3q / 4. */
static pqvp_kem_status decaps(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                              const uint8_t* ct, const uint8_t* sk) {
  const pqvp_ring* const ring = ring_of(kem);
  const size_t n = ring->n;
  binary_poly r2;
  large_poly product;
  unpack_bits(&r2, sk, n);
  multiply(with, ring, &product, &r2, ct);
  PQVP_ENTER(PQVP_PACKING);
  for (size_t first = 0; first < n; first += 8) {
    uint32_t byte = 0;
    PQVP_UNROLL(8)
    for (size_t bit = 0; bit < 8; ++bit) {
      const size_t i = first + bit;
      const uint32_t above_quarter = (uint8_t)(product.at[i] + ct[n + i] - i + (n - 3) / 2 - 65);
      byte |= (above_quarter - 127) >> 31 << bit;
    }
    ss[first / 8] = (uint8_t)byte;
  }
  PQVP_LEAVE();
  return PQVP_KEM_OK;
}

#define BRLWE(name, ring_id, n)                                    \
  {name,    PQVP_FAMILY_BRLWE,          2 * (n), (n) / 8, 2 * (n), \
   (n) / 8, &(const unsigned){ring_id}, keygen,  encaps,  decaps}

const pqvp_kem pqvp_brlwe_kems[2] = {BRLWE("brlwe256", 26, 256), BRLWE("brlwe512", 27, 512)};
