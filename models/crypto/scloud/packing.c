#include "models/crypto/scloud/packing.h"

#include "models/crypto/activity.h"
#include "models/crypto/scloud/bits.h"
#include "models/crypto/scloud/masks.h"
#include "models/crypto/words.h"

static bool is_split(uint32_t bits) { return bits == 9 || bits == 10; }

static size_t packed_bytes(const pqvp_scloud_matrix* matrix, uint32_t bits) {
  return (matrix->rows * matrix->columns * bits + 7) / 8;
}

/* The high parts follow all the low bytes, and fill each of their bytes from the top. Rows are
 * whole blocks long, so each ends on a byte. */
static void pack_split(uint8_t* low, pqvp_scloud_matrix matrix, uint32_t high_bits) {
  uint8_t* high = low + matrix.rows * matrix.columns;
  uint32_t held = 0;
  for (size_t row = 0; row < matrix.rows; ++row) {
    for (size_t column = 0; column < matrix.columns; ++column) {
      const uint32_t value = *pqvp_scloud_at(&matrix, row, column);
      *low++ = (uint8_t)value;
      held = held << high_bits | pqvp_scloud_low_bits(value >> 8, high_bits);
      if ((column + 1) * high_bits % 8 == 0) *high++ = (uint8_t)held;
    }
  }
}

static void unpack_split(pqvp_scloud_matrix matrix, const uint8_t* low, uint32_t high_bits) {
  const uint8_t* const high = low + matrix.rows * matrix.columns;
  size_t bit = 0;
  for (size_t row = 0; row < matrix.rows; ++row) {
    for (size_t column = 0; column < matrix.columns; ++column, bit += high_bits) {
      const uint32_t top = (uint32_t)high[bit / 8] >> (8 - high_bits - bit % 8);
      *pqvp_scloud_at(&matrix, row, column) =
          (uint16_t)(*low++ | pqvp_scloud_low_bits(top, high_bits) << 8);
    }
  }
}

static void pack_plain(pqvp_scloud_writer writer, pqvp_scloud_matrix matrix, uint32_t bits) {
  for (size_t row = 0; row < matrix.rows; ++row) {
    for (size_t column = 0; column < matrix.columns; ++column) {
      pqvp_scloud_write(&writer, *pqvp_scloud_at(&matrix, row, column), bits);
    }
  }
  pqvp_scloud_write(&writer, 0, 7);
}

static void unpack_plain(pqvp_scloud_matrix matrix, pqvp_scloud_reader reader, uint32_t bits) {
  for (size_t row = 0; row < matrix.rows; ++row) {
    for (size_t column = 0; column < matrix.columns; ++column) {
      *pqvp_scloud_at(&matrix, row, column) = (uint16_t)pqvp_scloud_read(&reader, bits);
    }
  }
}

static void clear_partial_blocks(const pqvp_scloud_matrix* matrix) {
  for (size_t row = 0; row < matrix->rows; row += 8) {
    for (size_t column = 0; column < matrix->columns; column += 8) {
      if (row + 8 <= matrix->rows && column + 8 <= matrix->columns) continue;
      uint16_t* const cells = pqvp_scloud_at(matrix, row, column);
      for (size_t i = 0; i < PQVP_SCLOUD_CELLS; ++i) cells[i] = 0;
    }
  }
}

uint8_t* pqvp_scloud_pack(uint8_t* bytes, const pqvp_scloud_matrix* matrix, uint32_t bits) {
  PQVP_ENTER(PQVP_PACKING);
  if (is_split(bits)) {
    pack_split(bytes, *matrix, bits - 8);
  } else {
    pack_plain((pqvp_scloud_writer){.next = bytes}, *matrix, bits);
  }
  PQVP_LEAVE();
  return bytes + packed_bytes(matrix, bits);
}

const uint8_t* pqvp_scloud_unpack(const pqvp_scloud_matrix* matrix, const uint8_t* bytes,
                                  uint32_t bits) {
  PQVP_ENTER(PQVP_PACKING);
  clear_partial_blocks(matrix);
  if (is_split(bits)) {
    unpack_split(*matrix, bytes, bits - 8);
  } else {
    unpack_plain(*matrix, (pqvp_scloud_reader){.next = bytes}, bits);
  }
  PQVP_LEAVE();
  return bytes + packed_bytes(matrix, bits);
}

void pqvp_scloud_pack_secret(uint8_t* pke_sk, const pqvp_scloud_secret* secret) {
  PQVP_ENTER(PQVP_PACKING);
  for (size_t l = 0; l < secret->count; ++l) {
    for (size_t k = 0; k < secret->length; k += 4) {
      const int16_t* const s = &secret->vectors[l][k];
      *pke_sk++ = (uint8_t)((s[0] & 3) | (s[1] & 3) << 2 | (s[2] & 3) << 4 | (s[3] & 3) << 6);
    }
  }
  PQVP_LEAVE();
}

void pqvp_scloud_unpack_secret(const pqvp_scloud_level* level, pqvp_scloud_secret* secret,
                               const uint8_t* pke_sk) {
  PQVP_ENTER(PQVP_PACKING);
  secret->count = level->nbar;
  secret->length = level->n;
  for (size_t l = 0; l < secret->count; ++l) {
    for (size_t k = 0; k < secret->length; k += 4) {
      uint32_t codes = *pke_sk++;
      PQVP_UNROLL(4)
      for (size_t i = 0; i < 4; ++i, codes >>= 2) {
        secret->vectors[l][k + i] = pqvp_scloud_ternary(codes & 1, (codes >> 1) & 1);
      }
    }
  }
  PQVP_LEAVE();
}

void pqvp_scloud_unpack_strip(const pqvp_scloud_level* level, pqvp_scloud_block* strip,
                              const uint8_t* pk, size_t index) {
  const pqvp_scloud_matrix rows = pqvp_scloud_matrix_in(strip, 8, level->nbar);
  pqvp_scloud_unpack(&rows, pk + index * packed_bytes(&rows, 12), 12);
}

void pqvp_scloud_pack_ciphertext(const pqvp_scloud_level* level, uint8_t* ct,
                                 const pqvp_scloud_matrix* c) {
  PQVP_ENTER(PQVP_PACKING);
  for (size_t i = 0; i < pqvp_scloud_blocks_for(c->rows); ++i) {
    for (size_t j = 0; j < c->stride; ++j) {
      uint16_t* const x = c->blocks[i * c->stride + j].cells;
      if (j < level->n / 8) {
        for (size_t k = 0; k < PQVP_SCLOUD_CELLS; ++k)
          x[k] = pqvp_scloud_round(x[k], level->c1_bits);
      } else {
        for (size_t k = 0; k < PQVP_SCLOUD_CELLS; ++k)
          x[k] = pqvp_scloud_round_to_odd(x[k], level->c2_bits);
      }
    }
  }
  PQVP_LEAVE();
  const pqvp_scloud_matrix c1 = pqvp_scloud_columns(c, 0, level->n);
  const pqvp_scloud_matrix c2 = pqvp_scloud_columns(c, level->n, level->nbar);
  pqvp_scloud_pack(pqvp_scloud_pack(ct, &c1, level->c1_bits), &c2, level->c2_bits);
}

pqvp_scloud_matrix pqvp_scloud_unpack_ciphertext(const pqvp_scloud_level* level,
                                                 pqvp_scloud_block* blocks, const uint8_t* ct) {
  const pqvp_scloud_matrix c = pqvp_scloud_matrix_in(blocks, level->mbar, level->n + level->nbar);
  const pqvp_scloud_matrix c1 = pqvp_scloud_columns(&c, 0, level->n);
  const pqvp_scloud_matrix c2 = pqvp_scloud_columns(&c, level->n, level->nbar);
  pqvp_scloud_unpack(&c2, pqvp_scloud_unpack(&c1, ct, level->c1_bits), level->c2_bits);
  return c;
}

uint8_t pqvp_scloud_filler(const pqvp_scloud_level* level, const uint8_t* ct) {
  const uint32_t used = level->mbar * level->nbar * level->c2_bits % 8;
  return used == 0 ? 0 : (uint8_t)(ct[level->ct_bytes - 1] >> used);
}
