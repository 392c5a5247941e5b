#include "models/crypto/kem/prime.h"

#include "models/crypto/activity.h"
#include "models/crypto/hash/sha512.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/product.h"
#include "models/crypto/kem/radix.h"
#include "models/crypto/kem/sampling.h"

void pqvp_prime_hash(uint8_t* out, uint32_t domain, const uint8_t* first, size_t first_bytes,
                     const uint8_t* second, size_t second_bytes) {
  PQVP_ENTER(PQVP_HASHING);
  uint8_t text[1 + PRIME_MAX_PK];
  text[0] = (uint8_t)domain;
  pqvp_copy(text + 1, first, first_bytes);
  if (second != NULL) pqvp_copy(text + 1 + first_bytes, second, second_bytes);
  pqvp_sha512(text, text, 1 + first_bytes + second_bytes);
  pqvp_copy(out, text, PRIME_HASH);
  PQVP_LEAVE();
}

void pqvp_prime_conclude(const pqvp_kem* kem, uint8_t* ss, uint8_t* input, const uint8_t* rho,
                         const uint8_t* ct, const uint8_t* again) {
  _Static_assert(PRIME_REJECTED_KEY == 0, "the mask selects the domain");
  const uint32_t rejected = pqvp_differ_mask(ct, again, kem->ct_bytes);
  pqvp_copy_if(rejected, input, rho, PRIME_HASH);
  pqvp_prime_hash(ss, PRIME_SESSION_KEY & ~rejected, input, PRIME_HASH, ct, kem->ct_bytes);
}

void pqvp_prime_draw(const pqvp_backends* with, const pqvp_ring* ring, pqvp_prime_words* words) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are drawn in place");
  PQVP_ENTER(PQVP_SAMPLING);
  for (size_t i = 0; i < ring->n; ++i) draw(with, (uint8_t*)&words->at[i], 4);
  PQVP_LEAVE();
}

void pqvp_prime_sample_short(const pqvp_ring* ring, size_t weight, pqvp_prime_small* out,
                             pqvp_prime_words* words) {
  PQVP_ENTER(PQVP_SAMPLING);
  const size_t n = ring->n;
  /* The low two bits are a coefficient plus 1. */
  PQVP_UNROLL(4)
  for (size_t i = 0; i < weight; ++i) words->at[i] &= ~1U;
  PQVP_UNROLL(4)
  for (size_t i = weight; i < n; ++i) words->at[i] = (words->at[i] & ~2U) | 1;
  pqvp_sort(words->at, n);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i) out->at[i] = (int8_t)((words->at[i] & 3) - 1);
  PQVP_LEAVE();
}

/* Every n is 1 mod 4. */
void pqvp_prime_pack_small(const pqvp_ring* ring, uint8_t* out, const pqvp_prime_small* in) {
  PQVP_ENTER(PQVP_PACKING);
  const int8_t* const last = in->at + ring->n - 1;
  for (const int8_t* c = in->at; c != last; c += 4) {
    *out++ = (uint8_t)(c[0] + 4 * c[1] + 16 * c[2] + 64 * c[3] + 0x55);
  }
  *out = (uint8_t)(*last + 1);
  PQVP_LEAVE();
}

void pqvp_prime_multiply_packed(const pqvp_backends* with, const pqvp_ring* ring,
                                pqvp_prime_large* out, const uint8_t* packed,
                                const pqvp_prime_large* large) {
  PQVP_ENTER(PQVP_PACKING);
  const size_t bytes = prime_small_bytes(ring);
  pqvp_prime_small small;
  uint32_t both_bits = 0;
  for (size_t i = 0; i < bytes; ++i) {
    const uint32_t byte = packed[i] & (i + 1 < bytes ? 0xFF : 3);
    both_bits |= byte & byte >> 1;
    PQVP_UNROLL(4)
    for (size_t j = 0; j < 4; ++j) small.at[4 * i + j] = (int8_t)((byte >> 2 * j & 3) - 1);
  }
  PQVP_LEAVE();
  pqvp_kem_multiply((both_bits & 0x55) == 0 ? with : NULL, ring, out->at, small.at, large->at);
}

void pqvp_prime_encode(const pqvp_ring* ring, uint8_t* out, pqvp_prime_large* f, uint32_t step) {
  PQVP_ENTER(PQVP_PACKING);
  const size_t n = ring->n;
  const pqvp_divisor q = divisor_of(ring->q);
  if (step == 1) {
    PQVP_UNROLL(4)
    for (size_t i = 0; i < n; ++i) f->at[i] = (uint16_t)reduce_short(f->at[i] + q.value / 2, q);
  } else {
    PQVP_UNROLL(4)
    for (size_t i = 0; i < n; ++i)
      f->at[i] = (uint16_t)third(reduce_short(f->at[i] + q.value / 2, q) + 1);
  }
  pqvp_radix_encode(out, f->at, n, (q.value + step - 1) / step);
  PQVP_LEAVE();
}

void pqvp_prime_decode(const pqvp_ring* ring, pqvp_prime_large* f, const uint8_t* in,
                       uint32_t step) {
  PQVP_ENTER(PQVP_PACKING);
  const size_t n = ring->n;
  const pqvp_divisor q = divisor_of(ring->q);
  pqvp_radix_decode(f->at, in, n, (q.value + step - 1) / step);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < n; ++i)
    f->at[i] = (uint16_t)reduce_short(step * f->at[i] + (q.value + 1) / 2, q);
  PQVP_LEAVE();
}
