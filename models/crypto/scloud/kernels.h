/* The inner loops, in which nearly all of the time goes. */
#ifndef PQVP_CRYPTO_SCLOUD_KERNELS_H
#define PQVP_CRYPTO_SCLOUD_KERNELS_H

#include "models/crypto/scloud/matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  PQVP_SCLOUD_DRAW_BYTES = 112,
  PQVP_SCLOUD_MAX_BATCH = 4,
  /* Steps of `index` below. */
  PQVP_SCLOUD_NEXT_I = 1,
  PQVP_SCLOUD_NEXT_J = 1 << 16
};

/* A run of draws that differ only in their index. */
typedef struct {
  const uint8_t* seed;
  uint32_t index; /* i + 2^16 j, of the first */
  uint32_t step;
  uint8_t tag, level;
} pqvp_scloud_draws;

static inline size_t pqvp_scloud_seed_bytes(const pqvp_scloud_draws* draws) {
  return draws->tag == PQVP_SCLOUD_TAG_A ? PQVP_SCLOUD_SEED_A_BYTES : PQVP_SCLOUD_SEED_BYTES;
}

typedef struct {
  size_t batch; /* draws that cost no more together than one alone */
  /* A block of 14-bit fields for each of `count` draws. Only the portable kernel heeds `hash`. */
  void (*draw)(pqvp_scloud_block* fields, size_t count, const pqvp_scloud_draws* draws,
               const pqvp_hash_backend* hash);
  /* sums += strip * S. `sums` is a strip with a column for each vector. */
  void (*multiply_right)(pqvp_scloud_block* sums, const pqvp_scloud_block* strip,
                         const pqvp_scloud_secret* secret);
  /* sums += (the eight columns of S' from `first` on) * strip. The strip is as long as `sums`. */
  void (*multiply_left)(const pqvp_scloud_matrix* sums, const pqvp_scloud_secret* secret,
                        size_t first, const pqvp_scloud_block* strip);
} pqvp_scloud_kernels;

extern const pqvp_scloud_kernels pqvp_scloud_kernels_portable;

/* Exists only in x86 builds, and needs AVX2: reach it through pqvp_scloud_avx2_kernels. */
extern const pqvp_scloud_kernels pqvp_scloud_kernels_avx2;

/* NULL if this build or this processor has no AVX2. */
const pqvp_scloud_kernels* pqvp_scloud_avx2_kernels(void);

#ifdef __cplusplus
}
#endif

#endif
