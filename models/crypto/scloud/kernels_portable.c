/* Written for a 32-bit scalar processor. */
#include "models/crypto/scloud/bits.h"
#include "models/crypto/scloud/hashing.h"
#include "models/crypto/scloud/kernels.h"
#include "models/crypto/words.h"

enum { FIELD_MASK = (1 << 14) - 1 };

/* Seven bytes are four fields. */
static void split_fields(uint16_t* fields, const uint8_t* bytes) {
  for (size_t f = 0; f < PQVP_SCLOUD_CELLS; f += 4, bytes += 7) {
    const uint32_t low = pqvp_load32(bytes);
    const uint32_t high = low >> 28 | bytes[4] << 4 | bytes[5] << 12 | (uint32_t)bytes[6] << 20;
    fields[f] = low & FIELD_MASK;
    fields[f + 1] = (low >> 14) & FIELD_MASK;
    fields[f + 2] = high & FIELD_MASK;
    fields[f + 3] = (uint16_t)(high >> 14);
  }
}

static void draw(pqvp_scloud_block* fields, size_t count, const pqvp_scloud_draws* draws,
                 const pqvp_hash_backend* hash) {
  _Alignas(8) uint8_t in[PQVP_SCLOUD_SEED_BYTES + 6];
  _Alignas(8) uint8_t out[PQVP_SCLOUD_DRAW_BYTES];
  const size_t seed_bytes = pqvp_scloud_seed_bytes(draws);
  uint8_t* const suffix = pqvp_scloud_copy(in, draws->seed, seed_bytes);
  suffix[4] = draws->tag;
  suffix[5] = draws->level;
  uint32_t index = draws->index;
  for (size_t k = 0; k < count; ++k, index += draws->step) {
    for (size_t byte = 0; byte < 4; ++byte) suffix[byte] = (uint8_t)(index >> 8 * byte);
    pqvp_scloud_hash(hash, PQVP_SHAKE256, out, sizeof out, in, seed_bytes + 6);
    split_fields(fields[k].cells, out);
  }
}

/* Multiplies the lines of a block, which are its rows or its columns, by entries `first` to
 * `first` + 7 of each vector. Cells are `along` apart in a line, and lines are `across` apart, in
 * `sums` too. There a vector's sums follow the last's at `along`, and the ninth's at `next_block`.
 *
 * Two lines share a word, and so each multiplication. A sum of eight 12-bit terms lies within 2^15
 * of zero, so with that bias, which vanishes modulo q, the low half never disturbs the high one. */
PQVP_INLINE void multiply_block(pqvp_scloud_block* sums, size_t next_block,
                                const pqvp_scloud_block* block, size_t along, size_t across,
                                const pqvp_scloud_secret* secret, size_t first) {
  for (size_t line = 0; line < 8 * across; line += 2 * across) {
    uint32_t pairs[8];
    PQVP_UNROLL(8)
    for (size_t k = 0; k < 8; ++k) {
      const uint16_t* const cell = &block->cells[line + k * along];
      pairs[k] = (cell[0] | (uint32_t)cell[across] << 16) & 0x0FFF0FFF;
    }
    for (size_t low = 0; low < secret->count; low += 8) {
      const size_t end = low + 8 < secret->count ? low + 8 : secret->count;
      uint16_t* const cells = &sums[low / 8 * next_block].cells[line];
      for (size_t l = low; l < end; ++l) {
        const int16_t* const s = &secret->vectors[l][first];
        uint16_t* const out = cells + (l - low) * along;
        uint32_t sum = 1U << 15;
        PQVP_UNROLL(8)
        for (size_t k = 0; k < 8; ++k) sum += pairs[k] * (uint32_t)s[k];
        out[0] += (uint16_t)sum;
        out[across] += (uint16_t)(sum >> 16);
      }
    }
  }
}

static void multiply_right(pqvp_scloud_block* sums, const pqvp_scloud_block* strip,
                           const pqvp_scloud_secret* secret) {
  for (size_t j = 0; j < secret->length / 8; ++j)
    multiply_block(sums, 1, &strip[j], 1, 8, secret, 8 * j);
}

static void multiply_left(const pqvp_scloud_matrix* sums, const pqvp_scloud_secret* secret,
                          size_t first, const pqvp_scloud_block* strip) {
  for (size_t j = 0; j < sums->stride; ++j)
    multiply_block(sums->blocks + j, sums->stride, &strip[j], 8, 1, secret, first);
}

const pqvp_scloud_kernels pqvp_scloud_kernels_portable = {1, draw, multiply_right, multiply_left};
