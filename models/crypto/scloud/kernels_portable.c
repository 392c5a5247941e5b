/* Written for a scalar processor: each inner loop keeps eight operands or sums in registers. */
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

static void multiply_right(pqvp_scloud_block* sums, const pqvp_scloud_block* strip,
                           const pqvp_scloud_secret* secret) {
  for (size_t l = 0; l < secret->count; ++l) {
    int32_t rows[8] = {0}; /* at most 1120 * 2^16 */
    for (size_t j = 0; j < secret->length / 8; ++j) {
      for (size_t c = 0; c < 8; ++c) {
        const int32_t s = secret->vectors[l][8 * j + c];
        const uint16_t* const column = &strip[j].cells[c];
        PQVP_UNROLL(8)
        for (size_t r = 0; r < 8; ++r) rows[r] += s * column[8 * r];
      }
    }
    PQVP_UNROLL(8)
    for (size_t r = 0; r < 8; ++r) sums[l / 8].cells[8 * r + l % 8] += (uint16_t)rows[r];
  }
}

static void multiply_left(const pqvp_scloud_matrix* sums, const pqvp_scloud_secret* secret,
                          size_t first, const pqvp_scloud_block* strip) {
  for (size_t l = 0; l < secret->count; ++l) {
    int32_t s[8];
    PQVP_UNROLL(8)
    for (size_t r = 0; r < 8; ++r) s[r] = secret->vectors[l][first + r];
    for (size_t j = 0; j < sums->stride; ++j) {
      uint16_t* const row = pqvp_scloud_at(sums, l, 8 * j);
      for (size_t c = 0; c < 8; ++c) {
        const uint16_t* const column = &strip[j].cells[c];
        int32_t sum = row[c];
        PQVP_UNROLL(8)
        for (size_t r = 0; r < 8; ++r) sum += s[r] * column[8 * r];
        row[c] = (uint16_t)sum;
      }
    }
  }
}

const pqvp_scloud_kernels pqvp_scloud_kernels_portable = {1, draw, multiply_right, multiply_left};
