#include "models/crypto/hash/sha256.h"

#include "models/crypto/hash/sha2_constants.h"
#include "models/crypto/words.h"

enum { BLOCK = 64 };

PQVP_INLINE uint32_t rotate(uint32_t word, unsigned by) { return word >> by | word << (32 - by); }

static void compress(uint32_t state[8], const uint8_t* block) {
  uint32_t w[64];
  for (size_t t = 0; t < 16; ++t, block += 4) {
    w[t] = (uint32_t)block[0] << 24 | block[1] << 16 | block[2] << 8 | block[3];
  }
  for (size_t t = 16; t < 64; ++t) {
    const uint32_t x = w[t - 15];
    const uint32_t y = w[t - 2];
    w[t] = w[t - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[t - 7] +
           (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
  }
  uint32_t v[8]; /* a to h */
  __builtin_memcpy(v, state, sizeof v);
  PQVP_UNROLL(8)
  for (size_t t = 0; t < 64; ++t) {
    const uint32_t sum = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) +
                         (v[6] ^ (v[4] & (v[5] ^ v[6]))) + (uint32_t)(round_constants[t] >> 32) +
                         w[t];
    const uint32_t next = sum + (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) +
                          (v[1] ^ ((v[0] ^ v[1]) & (v[1] ^ v[2])));
    PQVP_UNROLL(7)
    for (size_t i = 7; i > 0; --i) v[i] = v[i - 1];
    v[4] += sum;
    v[0] = next;
  }
  PQVP_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) state[i] += v[i];
}

void pqvp_sha256_family(uint8_t* out, size_t out_bytes, const uint8_t* in, size_t bytes) {
  uint32_t state[8];
  for (size_t i = 0; i < 8; ++i) {
    state[i] = (uint32_t)(out_bytes == 28 ? initial_384[i] : initial_512[i] >> 32);
  }
  size_t left = bytes;
  for (; left >= BLOCK; left -= BLOCK, in += BLOCK) compress(state, in);

  uint8_t tail[2 * BLOCK] = {0};
  const size_t padded = left + 9 <= BLOCK ? BLOCK : 2 * BLOCK;
  for (size_t i = 0; i < left; ++i) tail[i] = in[i];
  tail[left] = 0x80;
  uint8_t* last = tail + padded;
  for (uint64_t bits = (uint64_t)bytes * 8; bits != 0; bits >>= 8) *--last = (uint8_t)bits;
  for (size_t i = 0; i < padded; i += BLOCK) compress(state, tail + i);
  for (size_t i = 0; i < out_bytes; ++i) out[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
}
