/* Scheduling before register allocation makes GCC spill here. */
#if defined(__riscv) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include "models/crypto/hash/sha512.h"

#include "models/crypto/hash/sha2_constants.h"
#include "models/crypto/words.h"

enum { BLOCK = 128 };

PQVP_INLINE uint64_t rotate(uint64_t word, unsigned by) { return word >> by | word << (64 - by); }

PQVP_INLINE uint64_t load_big_endian(const uint8_t* in) {
  uint32_t halves[2] = {0, 0};
  PQVP_UNROLL(8)
  for (unsigned i = 0; i < 8; ++i) halves[i / 4] |= (uint32_t)in[i] << (24 - 8 * (i % 4));
  return (uint64_t)halves[0] << 32 | halves[1];
}

static void store_big_endian(uint8_t* out, uint64_t word) {
  PQVP_UNROLL(8)
  for (unsigned i = 0; i < 8; ++i) out[i] = (uint8_t)(word >> (56 - 8 * i));
}

static void compress(uint64_t state[8], const uint8_t* block) {
  uint64_t w[80];
  for (size_t t = 0; t < 16; ++t) w[t] = load_big_endian(block + 8 * t);
  for (size_t t = 16; t < 80; ++t) {
    const uint64_t x = w[t - 15];
    const uint64_t y = w[t - 2];
    w[t] = w[t - 16] + (rotate(x, 1) ^ rotate(x, 8) ^ x >> 7) + w[t - 7] +
           (rotate(y, 19) ^ rotate(y, 61) ^ y >> 6);
  }

  /* The working variables stay in place, and their names move round. */
  uint64_t v[8];
  PQVP_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) v[i] = state[i];
  for (size_t t = 0; t < 80; t += 8) {
    PQVP_UNROLL(8)
    for (size_t i = 0; i < 8; ++i) {
      const uint64_t a = v[(8 - i) % 8];
      const uint64_t b = v[(9 - i) % 8];
      const uint64_t c = v[(10 - i) % 8];
      const uint64_t e = v[(12 - i) % 8];
      const uint64_t f = v[(13 - i) % 8];
      const uint64_t g = v[(14 - i) % 8];
      const uint64_t sum = v[(15 - i) % 8] + (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) +
                           (g ^ (e & (f ^ g))) + round_constants[t + i] + w[t + i];
      v[(11 - i) % 8] += sum;
      v[(15 - i) % 8] =
          sum + (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + (b ^ ((a ^ b) & (b ^ c)));
      PQVP_SCHEDULING_FENCE();
    }
  }
  PQVP_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) state[i] += v[i];
}

static void hash(uint8_t out[64], const uint64_t initial[8], const uint8_t* in, size_t bytes) {
  uint64_t state[8];
  for (size_t i = 0; i < 8; ++i) state[i] = initial[i];
  size_t left = bytes;
  for (; left >= BLOCK; left -= BLOCK, in += BLOCK) compress(state, in);

  uint8_t tail[2 * BLOCK];
  const size_t padded = left + 17 <= BLOCK ? BLOCK : 2 * BLOCK;
  for (size_t i = 0; i < left; ++i) tail[i] = in[i];
  for (size_t i = left; i < padded; ++i) tail[i] = 0;
  tail[left] = 0x80;
  store_big_endian(tail + padded - 8, (uint64_t)bytes * 8);
  for (size_t i = 0; i < padded; i += BLOCK) compress(state, tail + i);
  for (size_t i = 0; i < 8; ++i) store_big_endian(out + 8 * i, state[i]);
}

void pqvp_sha512(uint8_t out[64], const uint8_t* in, size_t bytes) {
  hash(out, initial_512, in, bytes);
}

void pqvp_sha512_family(uint8_t* out, size_t out_bytes, const uint8_t* in, size_t bytes) {
  uint8_t whole[64];
  uint64_t initial[8];
  for (size_t i = 0; i < 8; ++i) initial[i] = out_bytes == 48 ? initial_384[i] : initial_512[i];
  if (out_bytes < 48) {
    /* SHA-512/t begins from a hash of its name. */
    for (size_t i = 0; i < 8; ++i) initial[i] ^= 0xA5A5A5A5A5A5A5A5;
    hash(whole, initial, (const uint8_t*)(out_bytes == 28 ? "SHA-512/224" : "SHA-512/256"), 11);
    for (size_t i = 0; i < 8; ++i) initial[i] = load_big_endian(whole + 8 * i);
  }
  hash(whole, initial, in, bytes);
  for (size_t i = 0; i < out_bytes; ++i) out[i] = whole[i];
}
