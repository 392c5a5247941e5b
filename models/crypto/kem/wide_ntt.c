/* Words hold signed values, and 16q still fits in one. A product is reduced by Montgomery's method,
 * so a butterfly is three multiplications and three additions. Each transform makes two passes of
 * four layers, with 16 values in registers. */
#include "models/crypto/kem/wide_ntt.h"

#include "models/crypto/activity.h"
#include "models/crypto/kem/arithmetic.h"

#define TIMES(a, b) (int32_t)((int64_t)(a) * (b) % Q)

enum {
  N = 256,
  Q = 134176769,
  OVER_Q = 0x5C00A001,           /* mod 2^32 */
  ONE = TIMES(1 << 16, 1 << 16), /* in Montgomery's form */
  /* ROOT_k has order k. */
  ROOT_512 = 1434106,
  ROOT_256 = TIMES(ROOT_512, ROOT_512),
  ROOT_128 = TIMES(ROOT_256, ROOT_256),
  ROOT_64 = TIMES(ROOT_128, ROOT_128),
  ROOT_32 = TIMES(ROOT_64, ROOT_64),
  ROOT_16 = TIMES(ROOT_32, ROOT_32),
  ROOT_8 = TIMES(ROOT_16, ROOT_16),
  ROOT_4 = TIMES(ROOT_8, ROOT_8),
  /* Undoes the 256 of the inverse transform, and the 2^-32 of the pointwise products. */
  SCALE = TIMES(ONE, (1LL << 32) / N)
};

typedef struct {
  uint32_t value, over_q;
} factor;

#define FACTOR(c) {(c), (uint32_t)(c) * OVER_Q}
#define FACTORS_2(c) FACTOR(c), FACTOR(TIMES(c, ROOT_4))
#define FACTORS_4(c) FACTORS_2(c), FACTORS_2(TIMES(c, ROOT_8))
#define FACTORS_8(c) FACTORS_4(c), FACTORS_4(TIMES(c, ROOT_16))
#define FACTORS_16(c) FACTORS_8(c), FACTORS_8(TIMES(c, ROOT_32))
#define FACTORS_32(c) FACTORS_16(c), FACTORS_16(TIMES(c, ROOT_64))
#define FACTORS_64(c) FACTORS_32(c), FACTORS_32(TIMES(c, ROOT_128))
#define FACTORS_128(c) FACTORS_64(c), FACTORS_64(TIMES(c, ROOT_256))

/* Entry i is ROOT_512 to the power of i's 8 bits reversed. */
static const factor twiddles[N] = {FACTORS_128(ONE), FACTORS_128(TIMES(ONE, ROOT_512))};

PQVP_INLINE uint32_t signed_high_word(uint32_t a, uint32_t b) {
  return (uint32_t)((int64_t)(int32_t)a * (int32_t)b >> 32);
}

/* x c / 2^32 mod q, of a size up to q / 2 + |x c| / 2^32: for a twiddle factor, below q. */
PQVP_INLINE uint32_t times(uint32_t x, factor c) {
  return pqvp_in_turn(signed_high_word(x, c.value) - signed_high_word(x * c.over_q, opaque(Q)));
}

/* Through this pointer half of a factor costs one load; as a constant it would cost more. */
PQVP_INLINE const factor* in_memory(size_t index) {
  const factor* at = &twiddles[index];
  __asm__ volatile("" : "+r"(at));
  return at;
}

/* Four layers on the 16 values of `x`, from node `node` of the tree of factors down. Each adds less
 * than q to a value's size. */
PQVP_INLINE void forward(uint32_t* x, size_t node) {
  PQVP_UNROLL(4)
  for (unsigned layer = 0; layer < 4; ++layer) {
    const size_t span = 8U >> layer;
    const factor* const factors = in_memory(node << layer);
    PQVP_UNROLL(16)
    for (size_t i = 0; i < 16; ++i) {
      if (i & span) continue;
      const uint32_t t = times(x[i + span], factors[i / (2 * span)]);
      x[i + span] = pqvp_in_turn(x[i] - t);
      x[i] = pqvp_in_turn(x[i] + t);
    }
  }
}

/* Undoes them, but for a factor of 16, so it first brings the values below q. A factor's inverse is
 * minus the factor at the mirrored place of its layer, so `node` counts from the other end. */
PQVP_INLINE void backward(uint32_t* x, size_t node) {
  const factor one = *in_memory(0);
  PQVP_UNROLL(16)
  for (size_t i = 0; i < 16; ++i) x[i] = times(x[i], one);
  PQVP_UNROLL(4)
  for (unsigned done = 0; done < 4; ++done) {
    const size_t span = 1U << done;
    const factor* const last = in_memory(((node + 1) << (3 - done)) - 1);
    PQVP_UNROLL(16)
    for (size_t i = 0; i < 16; ++i) {
      if (i & span) continue;
      const uint32_t difference = x[i + span] - x[i];
      x[i] = pqvp_in_turn(x[i] + x[i + span]);
      x[i + span] = times(difference, *(last - i / (2 * span)));
    }
  }
}

PQVP_INLINE void copy(uint32_t* out, size_t out_stride, const uint32_t* in, size_t in_stride) {
  PQVP_UNROLL(16)
  for (size_t i = 0; i < 16; ++i) out[i * out_stride] = in[i * in_stride];
}

/* Reads signed 16-bit values, and gives values below 8q. */
PQVP_APART void transform(uint32_t* out, const uint16_t* in) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  uint32_t x[16];
  for (size_t column = 0; column < 16; ++column) {
    PQVP_UNROLL(16)
    for (size_t i = 0; i < 16; ++i) x[i] = (uint32_t)(int16_t)in[column + 16 * i];
    forward(x, 1);
    copy(out + column, 16, x, 1);
  }
  for (size_t row = 0; row < 16; ++row, out += 16) {
    copy(x, 1, out, 1);
    forward(x, 16 + row);
    copy(out, 1, x, 1);
  }
  PQVP_LEAVE();
}

/* The last product lies within 0.51q of zero and the true value within 0.26q. They are the same mod
 * q, so they are equal. */
_Static_assert(SCALE < Q / 50, "the inverse transform's results need no further reduction");

PQVP_APART void transform_back(uint16_t* out, uint32_t* in) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  uint32_t x[16];
  for (size_t row = 0; row < 16; ++row) {
    copy(x, 1, in + 16 * row, 1);
    backward(x, 31 - row);
    copy(in + 16 * row, 1, x, 1);
  }
  for (size_t column = 0; column < 16; ++column) {
    copy(x, 1, in + column, 16);
    backward(x, 1);
    PQVP_UNROLL(16)
    for (size_t i = 0; i < 16; ++i)
      out[column + 16 * i] = (uint16_t)times(x[i], (factor)FACTOR(SCALE));
  }
  PQVP_LEAVE();
}

void pqvp_wide_ntt_small(pqvp_wide_transform* out, const int8_t* in) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  uint16_t widened[N];
  PQVP_UNROLL(16)
  for (size_t i = 0; i < N; ++i) widened[i] = (uint16_t)in[i];
  transform(out->at, widened);
  PQVP_LEAVE();
}

/* A pointwise product is below 3q, so four of them add up with no reduction. */
void pqvp_wide_inner_product(uint16_t* sum, const pqvp_wide_transform* small,
                             const uint16_t* const* large, size_t terms) {
  PQVP_ENTER(PQVP_MULTIPLYING);
  uint32_t total[N] = {0};
  for (size_t t = 0; t < terms; ++t) {
    uint32_t other[N];
    transform(other, large[t]);
    PQVP_UNROLL(8)
    for (size_t i = 0; i < N; ++i)
      total[i] += times(small[t].at[i], (factor){other[i], other[i] * opaque(OVER_Q)});
  }
  transform_back(sum, total);
  PQVP_LEAVE();
}
