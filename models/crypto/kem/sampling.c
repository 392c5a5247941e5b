#include "models/crypto/kem/sampling.h"

#include "models/crypto/activity.h"

/* Counts the ones of all `fields` fields of a word at once. */
PQVP_INLINE void binomial_word(int8_t* out, uint32_t word, unsigned fields, unsigned eta) {
  const uint32_t all = UINT32_MAX >> (32 - 2 * eta * fields);
  const uint32_t each_half = all / ((1U << eta) - 1);
  const uint32_t each_field = all / ((1U << 2 * eta) - 1);
  const uint32_t low_half = (1U << eta) - 1;
  /* With the upper halves complemented, a field has eta more ones than its coefficient says. */
  word ^= each_field * (low_half << eta);
  uint32_t ones = 0;
  PQVP_UNROLL(5)
  for (unsigned bit = 0; bit < eta; ++bit) ones += word >> bit & each_half;
  ones = (ones & each_field * low_half) + (ones >> eta & each_field * low_half);
  PQVP_UNROLL(8)
  for (unsigned i = 0; i < fields; ++i) {
    out[i] = (int8_t)((ones >> 2 * eta * i & ((1U << 2 * eta) - 1)) - eta);
  }
}

PQVP_INLINE uint32_t load24(const uint8_t* in) {
  return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16;
}

void pqvp_sample_binomial(int8_t* out, const uint8_t* in, unsigned eta) {
  PQVP_ENTER(PQVP_SAMPLING);
  const int8_t* const end = out + 256;
  if (eta == 2) {
    for (; out != end; out += 8, in += 4) binomial_word(out, pqvp_load32(in), 8, 2);
  } else if (eta == 3) {
    for (; out != end; out += 4, in += 3) binomial_word(out, load24(in), 4, 3);
  } else if (eta == 4) {
    for (; out != end; out += 4, in += 4) binomial_word(out, pqvp_load32(in), 4, 4);
  } else {
    for (; out != end; out += 4, in += 5) {
      binomial_word(out, load24(in), 2, 5);
      binomial_word(out + 2, load24(in + 2) >> 4, 2, 5);
    }
  }
  PQVP_LEAVE();
}

/* Returns the lesser, and leaves the greater in `*high`. */
PQVP_INLINE uint32_t order(uint32_t low, uint32_t* high) {
  const uint32_t other = *high;
  const uint32_t excess = (low - other) * opaque(other < low);
  *high = other + excess;
  return low - excess;
}

/* Makes GCC reach neighbours by offsets from one address, not by an addition each. */
PQVP_INLINE uint32_t* pinned(uint32_t* address) {
  __asm__("" : "+r"(address));
  return address;
}

/* One round of Batcher's merge exchange. For each i without bit p it orders (i, i + p), and then
 * (i + p, i + q) for q = top, top / 2, ..., 2p. Word i + p stays in a register through all q, and
 * `lanes` neighbours share the loop. */
PQVP_INLINE void merge(uint32_t* words, size_t count, size_t top, size_t p, size_t lanes) {
  for (size_t i = 0; i + p < count; i += lanes, i += i & p) {
    uint32_t* const low = pinned(words + i);
    uint32_t* const high = pinned(low + p);
    PQVP_UNROLL(4)
    for (size_t lane = 0; lane < lanes; ++lane) low[lane] = order(low[lane], &high[lane]);
  }
  size_t i = 0;
  for (; top > p; top /= 2) {
    for (; i + top < count; i += lanes, i += i & p) {
      uint32_t* const at = pinned(words + i);
      uint32_t* const home = pinned(at + p);
      uint32_t held[4];
      PQVP_UNROLL(4)
      for (size_t lane = 0; lane < lanes; ++lane) held[lane] = home[lane];
      for (size_t q = top * sizeof *at; q > p * sizeof *at; q /= 2) {
        uint32_t* const other = pinned((uint32_t*)((char*)at + q));
        PQVP_UNROLL(4)
        for (size_t lane = 0; lane < lanes; ++lane) held[lane] = order(held[lane], &other[lane]);
      }
      PQVP_UNROLL(4)
      for (size_t lane = 0; lane < lanes; ++lane) home[lane] = held[lane];
    }
  }
}

void pqvp_sort(uint32_t* words, size_t count) {
  while (count % 4 != 0) words[count++] = UINT32_MAX;
  size_t top = 2;
  while (2 * top < count) top *= 2;
  for (size_t p = top; p >= 4; p /= 2) merge(words, count, top, p, 4);
  merge(words, count, top, 2, 2);
  merge(words, count, top, 1, 1);
}
