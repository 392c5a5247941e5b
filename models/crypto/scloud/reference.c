/* Profile `reference`: A from AES-128, and secrets and noise from streams of SHAKE256. */
#include "models/crypto/hash/aes.h"
#include "models/crypto/scloud/bits.h"
#include "models/crypto/scloud/hashing.h"
#include "models/crypto/scloud/masks.h"
#include "models/crypto/scloud/scheme.h"
#include "models/crypto/words.h"

/* A row of a block is one block of AES, whose input is its place in A. */
static void strip_of_a(const pqvp_scloud_scheme* scheme, pqvp_scloud_block* strip,
                       const uint8_t* seed_a, size_t index) {
  const size_t blocks = scheme->level->n / 8;
  pqvp_aes_key key;
  pqvp_aes128_expand(&key, seed_a);
  uint8_t in[sizeof *strip] = {0};
  for (size_t j = 0; j < blocks; ++j) {
    for (size_t r = 0; r < 8; ++r)
      pqvp_store32(in + 16 * r, (uint32_t)((8 * index + r) * blocks + j));
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cells are written as bytes");
    PQVP_ENTER(PQVP_HASHING);
    pqvp_aes_encrypt(&key, (uint8_t*)strip[j].cells, in, 8);
    PQVP_LEAVE();
  }
}

/* SHAKE256 of a seed, in whole blocks. */
typedef struct {
  const pqvp_hash_backend* hash;
  const uint8_t* seed; /* NULL once absorbed */
  pqvp_sponge sponge;
} pqvp_scloud_stream;

static void squeeze(pqvp_scloud_stream* stream, uint8_t* out, size_t bytes) {
  PQVP_ENTER(PQVP_HASHING);
  if (!pqvp_scloud_offloads(stream->hash)) {
    if (stream->seed != NULL) {
      pqvp_sponge_begin(&stream->sponge, PQVP_SHAKE256);
      pqvp_sponge_absorb(&stream->sponge, stream->seed, PQVP_SCLOUD_SEED_BYTES);
      pqvp_sponge_finish(&stream->sponge);
    }
    pqvp_sponge_squeeze(&stream->sponge, out, bytes);
  } else if (stream->seed != NULL) {
    pqvp_scloud_hash(stream->hash, PQVP_SHAKE256, out, bytes, stream->seed, PQVP_SCLOUD_SEED_BYTES);
  } else {
    stream->hash->squeeze(stream->hash->context, out, bytes);
  }
  stream->seed = NULL;
  PQVP_LEAVE();
}

static void sample_noise(const pqvp_scloud_scheme* scheme, const pqvp_scloud_matrix* noise,
                         pqvp_scloud_tag tag, const uint8_t* seed) {
  const uint32_t eta = pqvp_scloud_eta(scheme->level, tag);
  /* All of E1 comes before E2. E is its own first part, and has no second. */
  const size_t first = tag == PQVP_SCLOUD_TAG_E ? noise->columns : scheme->level->n;
  const size_t edges[3] = {0, first, noise->columns};
  pqvp_scloud_stream stream = {.hash = scheme->hash, .seed = seed};
  _Alignas(8) uint8_t bytes[7 * PQVP_SCLOUD_RATE];
  pqvp_scloud_reader reader = {.next = bytes};
  size_t left = 0; /* samples in `bytes`: eta blocks hold a whole number of them */
  for (size_t k = 0; k < pqvp_scloud_blocks_for(noise->rows) * noise->stride; ++k) {
    for (size_t f = 0; f < PQVP_SCLOUD_CELLS; ++f) noise->blocks[k].cells[f] = 0;
  }
  for (size_t part = 0; part < 2; ++part) {
    for (size_t row = 0; row < noise->rows; ++row) {
      for (size_t column = edges[part]; column < edges[part + 1]; ++column, --left) {
        if (left == 0) {
          squeeze(&stream, bytes, eta * PQVP_SCLOUD_RATE);
          reader.next = bytes;
          left = 4 * PQVP_SCLOUD_RATE;
        }
        const uint32_t x = pqvp_scloud_read(&reader, 2 * eta);
        *pqvp_scloud_at(noise, row, column) =
            pqvp_scloud_binomial(pqvp_scloud_low_bits(x, eta), x >> eta);
      }
    }
  }
}

/* A chunk of the stream holds `words` of `bits` each. A word is `digits` positions in base `radix`.
 */
typedef struct {
  uint32_t bits, words, digits, radix;
  uint32_t reciprocal; /* 2^35 / radix, rounded up, which divides any 24 bits exactly */
} pqvp_scloud_word_format;

#define RADIX(radix) (radix), (uint32_t)((1ULL << 35) / (radix) + 1)

/* By level, for S and S'. At level 192 the designers' software draws the positions of S' below n,
 * although its rows are m long. */
static const pqvp_scloud_word_format formats[3][2] = {
    {{28, 194, 3, RADIX(600)}, {28, 194, 3, RADIX(600)}},
    {{11, 488, 1, RADIX(896)}, {11, 488, 1, RADIX(896)}},
    {{51, 106, 5, RADIX(1120)}, {51, 106, 5, RADIX(1136)}},
};

enum { CHUNK_BYTES = 5 * PQVP_SCLOUD_RATE, LIMB_BITS = 13, MAX_LIMBS = 4, MAX_DIGITS = 5 };

/* Reads a word, and returns how many positions it gives: none if it is too large. This is long
 * division by multiplying, since a divide instruction's time may depend on its operands. */
static size_t read_word(uint32_t* positions, pqvp_scloud_reader* reader,
                        const pqvp_scloud_word_format* format) {
  uint32_t limbs[MAX_LIMBS];
  size_t count = 0;
  for (uint32_t bit = 0; bit < format->bits; bit += LIMB_BITS) {
    limbs[count++] =
        pqvp_scloud_read(reader, format->bits - bit < LIMB_BITS ? format->bits - bit : LIMB_BITS);
  }
  for (size_t digit = 0; digit < format->digits; ++digit) {
    uint32_t remainder = 0;
    for (size_t k = count; k-- > 0;) {
      const uint32_t x = remainder << LIMB_BITS | limbs[k];
      limbs[k] = (uint32_t)((uint64_t)x * format->reciprocal >> 35);
      remainder = x - limbs[k] * format->radix;
    }
    positions[digit] = remainder;
  }
  uint32_t excess = 0;
  for (size_t k = 0; k < count; ++k) excess |= limbs[k];
  return excess == 0 ? format->digits : 0;
}

/* A vector that is being built, as bit maps, which are short enough to scan for each position. */
typedef struct {
  uint32_t nonzero[PQVP_SCLOUD_MAX_LENGTH / 32 + 1];
  uint32_t negative[PQVP_SCLOUD_MAX_LENGTH / 32 + 1];
  uint32_t weight;
} pqvp_scloud_bit_maps;

/* Writes +1 and -1 in turn, unless the position is taken. */
static void place(pqvp_scloud_bit_maps* maps, size_t length, uint32_t position) {
  const uint32_t sign = 0U - (maps->weight & 1);
  uint32_t written = 0;
  for (uint32_t w = 0; 32 * w < length; ++w) {
    const uint32_t bit =
        1U << position % 32 & pqvp_scloud_is_zero(w ^ position / 32) & ~maps->nonzero[w];
    maps->nonzero[w] |= bit;
    maps->negative[w] |= bit & sign;
    written |= bit;
  }
  maps->weight += written >> position % 32;
}

/* Leaves the maps empty. */
static void take_vector(int16_t* vector, pqvp_scloud_bit_maps* maps, size_t length) {
  for (size_t k = 0; k < length; ++k) {
    vector[k] = pqvp_scloud_ternary((maps->nonzero[k / 32] >> k % 32) & 1,
                                    (maps->negative[k / 32] >> k % 32) & 1);
  }
  *maps = (pqvp_scloud_bit_maps){0};
}

static void sample_secret(const pqvp_scloud_scheme* scheme, pqvp_scloud_secret* secret,
                          pqvp_scloud_tag tag, const uint8_t* seed) {
  const pqvp_scloud_word_format* const format =
      &formats[scheme->level->id - 1][tag == PQVP_SCLOUD_TAG_S_PRIME];
  pqvp_scloud_stream stream = {.hash = scheme->hash, .seed = seed};
  pqvp_scloud_bit_maps maps = {0};
  for (size_t done = 0;;) {
    _Alignas(8) uint8_t chunk[CHUNK_BYTES];
    squeeze(&stream, chunk, sizeof chunk);
    pqvp_scloud_reader reader = {.next = chunk};
    for (size_t word = 0; word < format->words; ++word) {
      uint32_t positions[MAX_DIGITS];
      const size_t count = read_word(positions, &reader, format);
      for (size_t k = 0; k < count; ++k) {
        place(&maps, secret->length, positions[k]);
        if (maps.weight < secret->length / 2) continue;
        take_vector(secret->vectors[done], &maps, secret->length);
        if (++done == secret->count) return;
      }
    }
  }
}

static void hash_public_key(const pqvp_scloud_scheme* scheme, uint8_t* digest, const uint8_t* pk) {
  pqvp_scloud_hash(scheme->hash, PQVP_SHA3_256, digest, PQVP_SCLOUD_SEED_BYTES, pk,
                   scheme->level->pk_bytes);
}

static void derive_secret(const pqvp_scloud_scheme* scheme, uint8_t* ss, const uint8_t* key,
                          const uint8_t* ct) {
  const pqvp_scloud_level* const level = scheme->level;
  _Alignas(8) uint8_t in[PQVP_SCLOUD_SEED_BYTES + PQVP_SCLOUD_MAX_CT_BYTES];
  pqvp_scloud_copy(pqvp_scloud_copy(in, key, PQVP_SCLOUD_SEED_BYTES), ct, level->ct_bytes);
  pqvp_scloud_hash(scheme->hash, PQVP_SHAKE256, ss, level->message_bytes, in,
                   PQVP_SCLOUD_SEED_BYTES + level->ct_bytes);
}

const pqvp_scloud_profile pqvp_scloud_reference = {strip_of_a, sample_secret, sample_noise,
                                                   hash_public_key, derive_secret};
