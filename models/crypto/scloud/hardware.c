/* Profile `hardware`: every 8 x 8 block is one Keccak permutation, whether it is drawn or hashed.
 */
#include "models/crypto/scloud/bits.h"
#include "models/crypto/scloud/hashing.h"
#include "models/crypto/scloud/masks.h"
#include "models/crypto/scloud/packing.h"
#include "models/crypto/scloud/scheme.h"

static void draw_strip(const pqvp_scloud_scheme* scheme, pqvp_scloud_block* strip, size_t blocks,
                       pqvp_scloud_tag tag, const uint8_t* seed, uint32_t first_index) {
  const pqvp_scloud_draws draws = {seed, first_index, PQVP_SCLOUD_NEXT_J, (uint8_t)tag,
                                   (uint8_t)scheme->level->id};
  scheme->kernels->draw(strip, blocks, &draws, scheme->hash);
}

void pqvp_scloud_draw(const pqvp_scloud_level* level, uint16_t* fields, pqvp_scloud_tag tag,
                      const uint8_t* seed, uint32_t i, uint32_t j) {
  const pqvp_scloud_scheme scheme = pqvp_scloud_scheme_of(level, &pqvp_scloud_hardware, NULL, NULL);
  pqvp_scloud_block block;
  draw_strip(&scheme, &block, 1, tag, seed, i + j * PQVP_SCLOUD_NEXT_J);
  for (size_t f = 0; f < PQVP_SCLOUD_CELLS; ++f) fields[f] = block.cells[f];
}

static void strip_of_a(const pqvp_scloud_scheme* scheme, pqvp_scloud_block* strip,
                       const uint8_t* seed_a, size_t index) {
  draw_strip(scheme, strip, scheme->level->n / 8, PQVP_SCLOUD_TAG_A, seed_a, (uint32_t)index);
}

static void sample_noise(const pqvp_scloud_scheme* scheme, const pqvp_scloud_matrix* noise,
                         pqvp_scloud_tag tag, const uint8_t* seed) {
  const uint32_t mask = (1U << pqvp_scloud_eta(scheme->level, tag)) - 1;
  for (uint32_t i = 0; i < pqvp_scloud_blocks_for(noise->rows); ++i) {
    pqvp_scloud_block* const strip = noise->blocks + i * noise->stride;
    draw_strip(scheme, strip, noise->stride, tag, seed, i);
    for (size_t j = 0; j < noise->stride; ++j) {
      uint16_t* const x = strip[j].cells;
      for (size_t f = 0; f < PQVP_SCLOUD_CELLS; ++f)
        x[f] = pqvp_scloud_binomial(x[f] & mask, (x[f] >> 7) & mask);
    }
  }
}

/* A lane of the constant-weight sampler draws without replacement from the entries that are left.
 */
typedef struct {
  uint32_t zeros, not_negative, left;
  uint32_t mask; /* 2^ceil(log2(left)) - 1 */
} pqvp_scloud_lane;

/* Offers a field to a lane that has entries left. A rejected one writes a value that the next
 * overwrites. */
static void offer(pqvp_scloud_lane* lane, uint32_t field, int16_t* vector_end) {
  while (lane->left <= (lane->mask + 1) / 2) lane->mask /= 2;
  const uint32_t x = field & lane->mask;
  const uint32_t zero = pqvp_scloud_below(x, lane->zeros) & 1;
  const uint32_t not_negative = pqvp_scloud_below(x, lane->not_negative) & 1;
  *(vector_end - lane->left) = pqvp_scloud_ternary(zero ^ 1, not_negative ^ 1);
  lane->zeros -= zero;
  lane->not_negative -= not_negative;
  lane->left -= pqvp_scloud_below(x, lane->left) & 1;
}

static void sample_secret(const pqvp_scloud_scheme* scheme, pqvp_scloud_secret* secret,
                          pqvp_scloud_tag tag, const uint8_t* seed) {
  const size_t running = scheme->steps != NULL ? PQVP_SCLOUD_LANES : secret->count;
  const uint32_t length = (uint32_t)secret->length;
  pqvp_scloud_lane lanes[PQVP_SCLOUD_LANES];
  for (size_t l = 0; l < running; ++l)
    lanes[l] = (pqvp_scloud_lane){length / 2, 3 * length / 4, length, 2047};

  const uint32_t batch = (uint32_t)scheme->kernels->batch;
  pqvp_scloud_draws draws = {seed, 0, PQVP_SCLOUD_NEXT_I, (uint8_t)tag, (uint8_t)scheme->level->id};
  pqvp_scloud_steps steps = {0, 0};
  for (size_t unfinished = running; unfinished != 0; draws.index += batch) {
    pqvp_scloud_block fields[PQVP_SCLOUD_MAX_BATCH];
    scheme->kernels->draw(fields, batch, &draws, scheme->hash);
    for (uint32_t k = 0; k < batch; ++k) {
      for (size_t l = 0; l < running; ++l) {
        if (lanes[l].left == 0) continue;
        offer(&lanes[l], fields[k].cells[l], secret->vectors[l] + length);
        if (lanes[l].left != 0) continue;
        --unfinished;
        steps.all = draws.index + k + 1;
        if (l < secret->count) steps.used = steps.all;
      }
    }
  }
  if (scheme->steps != NULL) *scheme->steps = steps;
}

/* Appends a frame for each block. `side` has 32 bytes. Returns the end of the frames. */
static uint8_t* put_frames(uint8_t* out, const pqvp_scloud_block* blocks, size_t count,
                           const uint8_t* side, const uint8_t trailer[8]) {
  PQVP_ENTER(PQVP_PACKING);
  for (size_t k = 0; k < count; ++k) {
    out = pqvp_scloud_copy(out, side, PQVP_SCLOUD_SEED_BYTES);
    for (size_t f = 0; f < PQVP_SCLOUD_CELLS; f += 2) {
      const uint32_t pair = blocks[k].cells[f] | (uint32_t)blocks[k].cells[f + 1] << 12;
      *out++ = (uint8_t)pair;
      *out++ = (uint8_t)(pair >> 8);
      *out++ = (uint8_t)(pair >> 16);
    }
    out = pqvp_scloud_copy(out, trailer, 8);
  }
  PQVP_LEAVE();
  return out;
}

/* Both hashes leave out the last byte of the last frame, so that the padding takes its place. */
static void hash_public_key(const pqvp_scloud_scheme* scheme, uint8_t* digest, const uint8_t* pk) {
  const pqvp_scloud_level* const level = scheme->level;
  const uint8_t trailer[8] = {PQVP_SCLOUD_TAG_H, (uint8_t)level->id};
  uint8_t side[PQVP_SCLOUD_SEED_BYTES] = {0};
  pqvp_scloud_copy(side, pk + pqvp_scloud_seed_a_offset(level), PQVP_SCLOUD_SEED_A_BYTES);
  _Alignas(8) uint8_t frames[PQVP_SCLOUD_MAX_BLOCKS * PQVP_SCLOUD_RATE];
  uint8_t* end = frames;
  for (size_t i = 0; i < level->m / 8; ++i) {
    pqvp_scloud_block strip[2];
    pqvp_scloud_unpack_strip(level, strip, pk, i);
    end = put_frames(end, strip, pqvp_scloud_blocks_for(level->nbar), side, trailer);
  }
  pqvp_scloud_hash(scheme->hash, PQVP_SHA3_256, digest, PQVP_SCLOUD_SEED_BYTES, frames,
                   (size_t)(end - frames) - 1);
}

static void derive_secret(const pqvp_scloud_scheme* scheme, uint8_t* ss, const uint8_t* key,
                          const uint8_t* ct) {
  const pqvp_scloud_level* const level = scheme->level;
  const uint8_t trailer[8] = {PQVP_SCLOUD_TAG_K, (uint8_t)level->id, pqvp_scloud_filler(level, ct)};
  pqvp_scloud_block blocks[PQVP_SCLOUD_MAX_BLOCKS];
  const pqvp_scloud_matrix c = pqvp_scloud_unpack_ciphertext(level, blocks, ct);
  const size_t count = pqvp_scloud_blocks_for(c.rows) * c.stride;
  _Alignas(8) uint8_t frames[PQVP_SCLOUD_MAX_BLOCKS * PQVP_SCLOUD_RATE];
  put_frames(frames, blocks, count, key, trailer);
  pqvp_scloud_hash(scheme->hash, PQVP_SHAKE256, ss, level->message_bytes, frames,
                   count * PQVP_SCLOUD_RATE - 1);
}

const pqvp_scloud_profile pqvp_scloud_hardware = {strip_of_a, sample_secret, sample_noise,
                                                  hash_public_key, derive_secret};
