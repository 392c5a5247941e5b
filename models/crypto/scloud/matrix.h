/* Matrices as 8 x 8 blocks. Entries wrap at 2^16, so only their low 12 bits have a meaning. */
#ifndef PQVP_CRYPTO_SCLOUD_MATRIX_H
#define PQVP_CRYPTO_SCLOUD_MATRIX_H

#include "models/crypto/scloud/scloud.h"

/* The most that any level needs. */
enum {
  PQVP_SCLOUD_MAX_LENGTH = 1136, /* of a secret vector */
  PQVP_SCLOUD_MAX_STRIP = 142,   /* blocks in eight rows of (A | B) or of (c1 | c2) */
  PQVP_SCLOUD_MAX_BLOCKS = 284,  /* in B or in (c1 | c2) */
  PQVP_SCLOUD_MAX_CODE = 132,    /* entries of an encoded message */
  PQVP_SCLOUD_MAX_CT_BYTES = 16916
};

/* Row r, column c is cell 8r + c. */
typedef struct {
  uint16_t cells[PQVP_SCLOUD_CELLS];
} pqvp_scloud_block;

/* A view of blocks that are stored elsewhere. Eight rows are a strip. */
typedef struct {
  pqvp_scloud_block* blocks;
  size_t rows, columns;
  size_t stride; /* blocks from one strip to the next */
} pqvp_scloud_matrix;

/* The columns of S, or the rows of S'. */
typedef struct {
  size_t count, length;
  int16_t vectors[PQVP_SCLOUD_LANES][PQVP_SCLOUD_MAX_LENGTH];
} pqvp_scloud_secret;

static inline size_t pqvp_scloud_blocks_for(size_t entries) { return (entries + 7) / 8; }

static inline pqvp_scloud_matrix pqvp_scloud_matrix_in(pqvp_scloud_block* blocks, size_t rows,
                                                       size_t columns) {
  const pqvp_scloud_matrix matrix = {blocks, rows, columns, pqvp_scloud_blocks_for(columns)};
  return matrix;
}

/* `first` is a multiple of 8. */
static inline pqvp_scloud_matrix pqvp_scloud_columns(const pqvp_scloud_matrix* of, size_t first,
                                                     size_t count) {
  const pqvp_scloud_matrix part = {of->blocks + first / 8, of->rows, count, of->stride};
  return part;
}

static inline uint16_t* pqvp_scloud_at(const pqvp_scloud_matrix* matrix, size_t row,
                                       size_t column) {
  return &matrix->blocks[row / 8 * matrix->stride + column / 8].cells[row % 8 * 8 + column % 8];
}

#endif
