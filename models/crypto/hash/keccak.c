/* Keccak-f[1600]. RV32IMC has no rotation, so interleaving the lanes' bits would gain nothing. It
 * has no and-not either, so six lanes are kept complemented, which removes most of chi's NOTs. */

/* Scheduling before register allocation makes GCC spill here. */
#if defined(__riscv) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include <stdbool.h>

#include "models/crypto/hash/keccak_constants.h"
#include "models/crypto/hash/sha3.h"
#include "models/crypto/words.h"

enum { COMPLEMENTED = 1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20 };

PQVP_INLINE bool is_complemented(unsigned lane) { return (COMPLEMENTED >> lane & 1) != 0; }

PQVP_INLINE bool parity_is_complemented(unsigned x) {
  return __builtin_parity(COMPLEMENTED >> x & 0x108421) != 0;
}

PQVP_INLINE uint64_t rotate(uint64_t lane, unsigned by) { return lane << by | lane >> (-by & 63); }

/* ~b & c, from operands that may be complemented, and itself complemented if `not_result`. */
PQVP_INLINE uint64_t and_not(uint64_t b, bool not_b, uint64_t c, bool not_c, bool not_result) {
  if (not_result) return (not_b ? ~b : b) | (not_c ? c : ~c);
  return (not_b ? b : ~b) & (not_c ? ~c : c);
}

PQVP_INLINE void keccak_round(uint64_t* restrict out, const uint64_t* restrict in,
                              const uint64_t* constant) {
  uint64_t parity[5];
  uint64_t theta[5];
  PQVP_UNROLL(5)
  for (unsigned x = 0; x < 5; ++x) {
    parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
  }
  PQVP_UNROLL(5)
  for (unsigned x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);

  PQVP_UNROLL(5)
  for (unsigned y = 0; y < 5; ++y) {
    uint64_t row[5];
    bool flipped[5];
    PQVP_SCHEDULING_FENCE();
    PQVP_UNROLL(5)
    for (unsigned x = 0; x < 5; ++x) {
      const unsigned column = (x + 3 * y) % 5;
      const unsigned lane = column + 5 * x;
      row[x] = rotate(in[lane] ^ theta[column], rotations[lane]);
      flipped[x] = is_complemented(lane) != (parity_is_complemented((column + 4) % 5) !=
                                             parity_is_complemented((column + 1) % 5));
    }
    PQVP_UNROLL(5)
    for (unsigned x = 0; x < 5; ++x) {
      const unsigned b = (x + 1) % 5;
      const unsigned c = (x + 2) % 5;
      const bool flip = flipped[x] != is_complemented(x + 5 * y);
      const uint64_t lane = row[x] ^ and_not(row[b], flipped[b], row[c], flipped[c], flip);
      out[x + 5 * y] = x + y == 0 ? lane ^ *constant : lane;
    }
  }
}

PQVP_INLINE void complement(uint64_t state[25]) {
  PQVP_UNROLL(25)
  for (unsigned lane = 0; lane < 25; ++lane) {
    if (is_complemented(lane)) state[lane] = ~state[lane];
  }
}

void pqvp_keccak_f(uint64_t state[25]) {
  uint64_t other[25];
  uint64_t* in = state;
  uint64_t* out = other;
  complement(state);
  for (unsigned round = 0; round < 24; ++round) {
    keccak_round(out, in, &round_constants[round]);
    uint64_t* const written = out;
    out = in;
    in = written;
  }
  complement(state);
}
