/* Keccak-f[1600]. RV32IMC has no and-not, so six lanes are kept complemented, which removes most of
 * chi's NOTs. Zbb has it, and rotations, for which the lanes' bits are interleaved instead. */

/* Scheduling before register allocation makes GCC spill here. */
#if defined(__riscv) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include <stdbool.h>

#include "models/crypto/hash/keccak_constants.h"
#include "models/crypto/hash/sha3.h"
#include "models/crypto/words.h"

enum {
  COMPLEMENTED = PQVP_KECCAK_INTERLEAVED ? 0
                                         : 1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20
};

PQVP_INLINE bool is_complemented(unsigned lane) { return (COMPLEMENTED >> lane & 1) != 0; }

PQVP_INLINE bool parity_is_complemented(unsigned x) {
  return __builtin_parity(COMPLEMENTED >> x & 0x108421) != 0;
}

PQVP_INLINE uint32_t rotate_word(uint32_t word, unsigned by) {
#if PQVP_KECCAK_INTERLEAVED
  /* GCC 12 would first put a left rotation's amount in a register. */
  if (by % 32 != 0) __asm__("ror%i2 %0, %1, %2" : "=r"(word) : "r"(word), "rI"(-by & 31));
  return word;
#else
  return word << (by & 31) | word >> (-by & 31);
#endif
}

PQVP_INLINE uint64_t lane_of(uint32_t low, uint32_t high) { return (uint64_t)high << 32 | low; }

PQVP_INLINE uint64_t rotate(uint64_t lane, unsigned by) {
  if (!PQVP_KECCAK_INTERLEAVED) return lane << by | lane >> (-by & 63);
  const uint32_t even = rotate_word((uint32_t)lane, by / 2);
  const uint32_t odd = rotate_word((uint32_t)(lane >> 32), (by + 1) / 2);
  return by % 2 == 0 ? lane_of(even, odd) : lane_of(odd, even);
}

/* Gathers the even bits in the low half, or else puts them back. */
PQVP_INLINE uint32_t shuffle(uint32_t word, bool gathers) {
#if defined(__riscv_zbkb) && __riscv_xlen == 32
  if (gathers) __asm__("unzip %0, %0" : "+r"(word));
  if (!gathers) __asm__("zip %0, %0" : "+r"(word));
#else
  static const uint32_t masks[4] = {0x22222222, 0x0C0C0C0C, 0x00F000F0, 0x0000FF00};
  PQVP_UNROLL(4)
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned stage = gathers ? i : 3 - i;
    const uint32_t swapped = (word ^ word >> (1 << stage)) & masks[stage];
    word ^= swapped | swapped << (1 << stage);
  }
#endif
  return word;
}

PQVP_INLINE uint64_t interleave(uint64_t lane, bool enters) {
  const uint32_t low = enters ? shuffle((uint32_t)lane, true) : (uint32_t)lane;
  const uint32_t high = enters ? shuffle((uint32_t)(lane >> 32), true) : (uint32_t)(lane >> 32);
  const uint32_t swapped = (low >> 16 ^ high) & 0xFFFF;
  const uint32_t first = low ^ swapped << 16;
  const uint32_t second = high ^ swapped;
  return enters ? lane_of(first, second) : lane_of(shuffle(first, false), shuffle(second, false));
}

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

/* To the form that the rounds work on, or back. */
PQVP_INLINE void convert(uint64_t state[25], bool enters) {
  if (PQVP_KECCAK_INTERLEAVED) {
    for (unsigned lane = 0; lane < 25; ++lane) state[lane] = interleave(state[lane], enters);
  }
  PQVP_UNROLL(25)
  for (unsigned lane = 0; lane < 25; ++lane) {
    if (is_complemented(lane)) state[lane] = ~state[lane];
  }
}

void pqvp_keccak_f(uint64_t state[25]) {
  uint64_t other[25];
  uint64_t* in = state;
  uint64_t* out = other;
  convert(state, true);
  for (unsigned round = 0; round < 24; ++round) {
    keccak_round(out, in, &round_constants[round]);
    uint64_t* const written = out;
    out = in;
    in = written;
  }
  convert(state, false);
}
