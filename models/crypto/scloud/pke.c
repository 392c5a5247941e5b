/* The public-key encryption scheme. A is made and used a strip at a time. */
#include "models/crypto/scloud/bits.h"
#include "models/crypto/scloud/hashing.h"
#include "models/crypto/scloud/packing.h"
#include "models/crypto/scloud/scheme.h"

enum { SEED = PQVP_SCLOUD_SEED_BYTES, SEED_A = PQVP_SCLOUD_SEED_A_BYTES };

void pqvp_scloud_make_keys(const pqvp_scloud_scheme* scheme, uint8_t* pk, uint8_t* pke_sk,
                           const uint8_t* alpha) {
  const pqvp_scloud_level* const level = scheme->level;
  uint8_t seeds[SEED_A + 2 * SEED]; /* of A, S and E */
  pqvp_scloud_hash(scheme->hash, PQVP_SHAKE256, seeds, sizeof seeds, alpha, SEED);

  pqvp_scloud_secret s;
  s.count = level->nbar;
  s.length = level->n;
  pqvp_scloud_block blocks[PQVP_SCLOUD_MAX_BLOCKS];
  const pqvp_scloud_matrix b = pqvp_scloud_matrix_in(blocks, level->m, level->nbar);
  PQVP_ENTER(PQVP_SAMPLING);
  scheme->profile->secret(scheme, &s, PQVP_SCLOUD_TAG_S, seeds + SEED_A);
  scheme->profile->noise(scheme, &b, PQVP_SCLOUD_TAG_E, seeds + SEED_A + SEED);
  for (size_t i = 0; i < level->m / 8; ++i) {
    pqvp_scloud_block strip[PQVP_SCLOUD_MAX_STRIP];
    scheme->profile->strip_of_a(scheme, strip, seeds, i);
    PQVP_ENTER(PQVP_MULTIPLYING);
    scheme->kernels->multiply_right(blocks + i * b.stride, strip, &s);
    PQVP_LEAVE();
  }
  PQVP_LEAVE();

  pqvp_scloud_copy(pqvp_scloud_pack(pk, &b, 12), seeds, SEED_A);
  pqvp_scloud_pack_secret(pke_sk, &s);
}

/* (c1 | c2) = S' * (A | B) + (E1 | E2 + the message) */
void pqvp_scloud_encrypt(const pqvp_scloud_scheme* scheme, uint8_t* ct, const uint8_t* pk,
                         const uint8_t* message, const uint8_t* coins) {
  const pqvp_scloud_level* const level = scheme->level;
  uint8_t seeds[2 * SEED]; /* of S' and (E1 | E2) */
  pqvp_scloud_hash(scheme->hash, PQVP_SHAKE256, seeds, sizeof seeds, coins, SEED);

  pqvp_scloud_secret s;
  s.count = level->mbar;
  s.length = level->m;
  pqvp_scloud_block blocks[PQVP_SCLOUD_MAX_BLOCKS];
  const pqvp_scloud_matrix c = pqvp_scloud_matrix_in(blocks, level->mbar, level->n + level->nbar);
  PQVP_ENTER(PQVP_SAMPLING);
  scheme->profile->secret(scheme, &s, PQVP_SCLOUD_TAG_S_PRIME, seeds);
  scheme->profile->noise(scheme, &c, PQVP_SCLOUD_TAG_E1_E2, seeds + SEED);
  for (size_t i = 0; i < level->m / 8; ++i) {
    pqvp_scloud_block strip[PQVP_SCLOUD_MAX_STRIP];
    scheme->profile->strip_of_a(scheme, strip, pk + pqvp_scloud_seed_a_offset(level), i);
    pqvp_scloud_unpack_strip(level, strip + level->n / 8, pk, i);
    PQVP_ENTER(PQVP_MULTIPLYING);
    scheme->kernels->multiply_left(&c, &s, 8 * i, strip);
    PQVP_LEAVE();
  }
  PQVP_LEAVE();

  uint16_t code[PQVP_SCLOUD_MAX_CODE];
  pqvp_scloud_encode(level, code, message);
  for (size_t row = 0; row < level->mbar; ++row) {
    for (size_t column = 0; column < level->nbar; ++column) {
      *pqvp_scloud_at(&c, row, level->n + column) += code[row * level->nbar + column];
    }
  }
  pqvp_scloud_pack_ciphertext(level, ct, &c);
}

void pqvp_scloud_decrypt(const pqvp_scloud_scheme* scheme, uint8_t* message, const uint8_t* pke_sk,
                         const uint8_t* ct) {
  const pqvp_scloud_level* const level = scheme->level;
  pqvp_scloud_secret s;
  pqvp_scloud_unpack_secret(level, &s, pke_sk);
  pqvp_scloud_block blocks[PQVP_SCLOUD_MAX_BLOCKS];
  const pqvp_scloud_matrix c = pqvp_scloud_unpack_ciphertext(level, blocks, ct);

  PQVP_ENTER(PQVP_MULTIPLYING);
  pqvp_scloud_block sums[4] = {0};
  const pqvp_scloud_matrix c1_s = pqvp_scloud_matrix_in(sums, level->mbar, level->nbar);
  for (size_t i = 0; i < pqvp_scloud_blocks_for(level->mbar); ++i) {
    scheme->kernels->multiply_right(sums + i * c1_s.stride, blocks + i * c.stride, &s);
  }
  PQVP_LEAVE();

  /* Decompression is a shift, so for c1 it can wait until after the product. */
  uint16_t code[PQVP_SCLOUD_MAX_CODE];
  for (size_t row = 0; row < level->mbar; ++row) {
    for (size_t column = 0; column < level->nbar; ++column) {
      const uint32_t c2 = (uint32_t)*pqvp_scloud_at(&c, row, level->n + column)
                          << (12 - level->c2_bits);
      const uint32_t blind = (uint32_t)*pqvp_scloud_at(&c1_s, row, column) << (12 - level->c1_bits);
      code[row * level->nbar + column] = (uint16_t)((c2 - blind) % PQVP_SCLOUD_Q);
    }
  }
  pqvp_scloud_decode(level, message, code);
}
