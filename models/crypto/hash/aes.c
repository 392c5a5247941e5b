/* A slice holds one bit of one row of eight blocks: byte c is column c, and in it bit k is block k.
 * So ShiftRows rotates slices, and MixColumns only adds them. */
#include "models/crypto/hash/aes.h"

#include "models/crypto/hash/aes_sbox.h"

enum { LOW_BITS = 0x01010101 };

typedef uint32_t aes_row[8];

PQVP_INLINE uint32_t rotate(uint32_t word, unsigned by) { return word >> by | word << (-by & 31); }

/* Within each byte position, bit i of word k changes places with bit k of word i. */
PQVP_INLINE void transpose(aes_row x) {
  PQVP_UNROLL(3)
  for (unsigned level = 0; level < 3; ++level) {
    const unsigned step = 1U << level;
    const uint32_t mask = level == 0 ? 0x55555555 : level == 1 ? 0x33333333 : 0x0F0F0F0F;
    PQVP_UNROLL(8)
    for (unsigned k = 0; k < 8; ++k) {
      if (k & step) continue;
      const uint32_t differ = (x[k] >> step ^ x[k + step]) & mask;
      x[k + step] ^= differ;
      x[k] ^= differ << step;
    }
  }
}

PQVP_INLINE uint32_t load_row(const uint8_t* first) {
  return first[0] | (uint32_t)first[4] << 8 | (uint32_t)first[8] << 16 | (uint32_t)first[12] << 24;
}

static uint32_t substitute_word(uint32_t word) {
  aes_row x;
  PQVP_UNROLL(8)
  for (unsigned bit = 0; bit < 8; ++bit) x[bit] = word >> bit;
  substitute(x);
  uint32_t result = 0;
  PQVP_UNROLL(8)
  for (unsigned bit = 0; bit < 8; ++bit) result |= (x[bit] & LOW_BITS) << bit;
  return result;
}

static void expand(pqvp_aes_key* expanded, const uint8_t* key, size_t key_words) {
  uint8_t schedule[15 * 16];
  expanded->rounds = (unsigned)key_words + 6;
  for (size_t i = 0; i < key_words; ++i) pqvp_store32(schedule + 4 * i, pqvp_load32(key + 4 * i));
  uint32_t word = pqvp_load32(key + 4 * (key_words - 1));
  uint32_t constant = 1;
  for (size_t i = key_words; i < 4 * (key_words + 7); ++i) {
    if ((i & (key_words - 1)) == 0) {
      word = substitute_word(rotate(word, 8)) ^ constant;
      constant = constant << 1 ^ (constant >> 7) * 0x11B;
    } else if (i % 4 == 0) {
      word = substitute_word(word);
    }
    word ^= pqvp_load32(schedule + 4 * (i - key_words));
    pqvp_store32(schedule + 4 * i, word);
  }
  for (size_t round = 0; round <= expanded->rounds; ++round) {
    for (size_t r = 0; r < 4; ++r) {
      const uint32_t row = load_row(schedule + 16 * round + r);
      PQVP_UNROLL(8)
      for (unsigned bit = 0; bit < 8; ++bit) {
        expanded->slices[round][r][bit] = (row >> bit & LOW_BITS) * 0xFF;
      }
    }
  }
}

void pqvp_aes128_expand(pqvp_aes_key* expanded, const uint8_t key[16]) { expand(expanded, key, 4); }
void pqvp_aes256_expand(pqvp_aes_key* expanded, const uint8_t key[32]) { expand(expanded, key, 8); }

static void substitute_and_shift(aes_row state[4]) {
  PQVP_UNROLL(4)
  for (unsigned r = 0; r < 4; ++r) {
    substitute(state[r]);
    PQVP_UNROLL(8)
    for (unsigned bit = 0; bit < 8; ++bit) state[r][bit] = rotate(state[r][bit], 8 * r);
    PQVP_SCHEDULING_FENCE();
  }
}

/* Row r becomes 2 (a[r] + a[r+1]) + a[r+1] + (a[r+2] + a[r+3]). Doubling moves each bit of the
 * first sum up by one, and adds its top bit to bits 0, 1, 3 and 4. */
static void mix_and_add_key(aes_row* restrict state, const aes_row* restrict key) {
  uint32_t top[4];
  uint32_t below[4] = {0, 0, 0, 0};
  PQVP_UNROLL(4)
  for (unsigned r = 0; r < 4; ++r) top[r] = state[r][7] ^ state[(r + 1) % 4][7];
  PQVP_UNROLL(8)
  for (unsigned bit = 0; bit < 8; ++bit) {
    const uint32_t a[4] = {state[0][bit], state[1][bit], state[2][bit], state[3][bit]};
    const uint32_t pairs[4] = {a[0] ^ a[1], a[1] ^ a[2], a[2] ^ a[3], a[3] ^ a[0]};
    PQVP_UNROLL(4)
    for (unsigned r = 0; r < 4; ++r) {
      const uint32_t doubled = below[r] ^ (0x1B >> bit & 1 ? top[r] : 0);
      state[r][bit] = doubled ^ a[(r + 1) % 4] ^ pairs[(r + 2) % 4] ^ key[r][bit];
      below[r] = pairs[r];
    }
    PQVP_SCHEDULING_FENCE();
  }
}

static void encrypt_batch(const pqvp_aes_key* key, uint8_t* out, const uint8_t* in) {
  aes_row state[4];
  aes_row x;
  for (size_t r = 0; r < 4; ++r) {
    PQVP_UNROLL(8)
    for (size_t k = 0; k < 8; ++k) x[k] = load_row(in + 16 * k + r);
    transpose(x);
    PQVP_UNROLL(8)
    for (size_t bit = 0; bit < 8; ++bit) state[r][bit] = x[bit] ^ key->slices[0][r][bit];
  }
  for (unsigned round = 1;; ++round) {
    substitute_and_shift(state);
    if (round == key->rounds) break;
    mix_and_add_key(state, key->slices[round]);
  }
  for (size_t r = 0; r < 4; ++r) {
    PQVP_UNROLL(8)
    for (size_t bit = 0; bit < 8; ++bit) x[bit] = state[r][bit] ^ key->slices[key->rounds][r][bit];
    transpose(x);
    PQVP_UNROLL(32)
    for (size_t i = 0; i < 32; ++i) out[4 * i + r] = (uint8_t)(x[i / 4] >> 8 * (i % 4));
  }
}

void pqvp_aes_encrypt(const pqvp_aes_key* key, uint8_t* out, const uint8_t* in, size_t blocks) {
  enum { BATCH_BYTES = 16 * PQVP_AES_BATCH };
  for (; blocks >= PQVP_AES_BATCH; blocks -= PQVP_AES_BATCH) {
    encrypt_batch(key, out, in);
    in += BATCH_BYTES;
    out += BATCH_BYTES;
  }
  if (blocks == 0) return;
  uint8_t rest[BATCH_BYTES] = {0};
  for (size_t i = 0; i < 16 * blocks; ++i) rest[i] = in[i];
  encrypt_batch(key, rest, rest);
  for (size_t i = 0; i < 16 * blocks; ++i) out[i] = rest[i];
}
