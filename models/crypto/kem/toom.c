/* A level of Toom-4 reads a polynomial as a cubic in x whose coefficients are polynomials in x^4.
 * So it evaluates four neighbouring words at a time. */
#include "models/crypto/kem/toom.h"

enum { POINTS = 7, LEAF = 16, MIDDLE = 80 };

/* Operands and product at one point. Fixed sizes make the strides between points constants. */
typedef struct {
  uint32_t a[LEAF], b[LEAF], product[2 * LEAF];
} leaf_point;

typedef struct {
  uint32_t a[MIDDLE], b[MIDDLE], product[2 * MIDDLE];
} middle_point;

/* Inverses mod 2^32. */
#define OVER_3 0xAAAAAAABU
#define OVER_5 0xCCCCCCCDU
#define OVER_9 0x38E38E39U

/* At 0, 1, -1, 2, -2, 1/2 (times 8) and infinity. Each point's values are `stride` bytes on. */
#define AT(first, point) (*(uint32_t*)((char*)(first) + (point) * stride))

PQVP_INLINE void evaluate(void* points, size_t stride, const uint32_t* in, size_t cubics) {
  uint32_t* out = points;
  for (const uint32_t* const end = in + 4 * cubics; in != end; in += 4, ++out) {
    const uint32_t c[4] = {in[0], in[1], in[2], in[3]};
    const uint32_t even = c[0] + 4 * c[2];
    const uint32_t odd = 2 * (c[1] + 4 * c[3]);
    AT(out, 0) = c[0];
    AT(out, 1) = (c[0] + c[2]) + (c[1] + c[3]);
    AT(out, 2) = (c[0] + c[2]) - (c[1] + c[3]);
    AT(out, 3) = even + odd;
    AT(out, 4) = even - odd;
    AT(out, 5) = 2 * (2 * (2 * c[0] + c[1]) + c[2]) + c[3];
    AT(out, 6) = c[3];
  }
}

/* Writes 4 * count words. What is left over at the top is zero. */
PQVP_INLINE void interpolate(uint32_t* out, void* points, size_t stride, size_t count) {
  uint32_t* in = points;
  uint32_t c4 = 0;
  uint32_t c5 = 0;
  uint32_t c6 = 0;
  for (uint32_t* at = out; at != out + 4 * count; at += 4, ++in) {
    const uint32_t w[POINTS] = {AT(in, 0), AT(in, 1), AT(in, 2), AT(in, 3),
                                AT(in, 4), AT(in, 5), AT(in, 6)};
    const uint32_t odd1 = (w[1] - w[2]) >> 1;                         /* c1 + c3 + c5 */
    const uint32_t odd2 = (w[3] - w[4]) >> 2;                         /* c1 + 4 c3 + 16 c5 */
    const uint32_t even1 = w[2] + odd1 - w[0] - w[6];                 /* c2 + c4 */
    const uint32_t even2 = (w[4] + 2 * odd2 - w[0] - 64 * w[6]) >> 2; /* c2 + 4 c4 */
    const uint32_t next_c4 = (even2 - even1) * OVER_3;
    const uint32_t c2 = even1 - next_c4;
    const uint32_t odd_half = (w[5] - 4 * (4 * (4 * w[0] + c2) + next_c4) - w[6]) >> 1;
    const uint32_t c3 = (17 * odd1 - odd2 - odd_half) * OVER_9;
    const uint32_t next_c5 = ((odd2 - odd1) * OVER_3 - c3) * OVER_5;
    at[0] = w[0] + c4;
    at[1] = odd1 - c3 - next_c5 + c5;
    at[2] = c2 + c6;
    at[3] = c3;
    c4 = next_c4;
    c5 = next_c5;
    c6 = w[6];
  }
}

/* Column by column, so that the operands stay in registers. */
PQVP_INLINE void schoolbook(uint32_t* restrict out, const uint32_t* restrict a,
                            const uint32_t* restrict b, size_t size) {
  PQVP_UNROLL(32)
  for (size_t column = 0; column < 2 * size; ++column) {
    uint32_t sum = 0;
    PQVP_UNROLL(16)
    for (size_t i = 0; i < size; ++i) {
      if (column - i < size) sum = pqvp_in_turn(sum + a[i] * b[column - i]);
    }
    out[column] = sum;
  }
}

#define LEAVES(size)                                        \
  static void leaves_##size(leaf_point* points) {           \
    for (leaf_point* p = points; p != points + POINTS; ++p) \
      schoolbook(p->product, p->a, p->b, size);             \
  }
LEAVES(8)
LEAVES(11)
LEAVES(12)
LEAVES(13)
LEAVES(14)
LEAVES(15)
LEAVES(16)

static void (*const leaves[LEAF + 1])(leaf_point*) = {
    [8] = leaves_8,   [11] = leaves_11, [12] = leaves_12, [13] = leaves_13,
    [14] = leaves_14, [15] = leaves_15, [16] = leaves_16};

size_t pqvp_toom_size(size_t n) {
  for (size_t leaf = 0; leaf <= LEAF; ++leaf) {
    if (leaves[leaf] != NULL && 64 * leaf >= n) return 64 * leaf;
  }
  return (size_t)16 * MIDDLE;
}

static void third_level(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t size) {
  leaf_point points[POINTS];
  char* const first = (char*)points;
  evaluate(first + offsetof(leaf_point, a), sizeof *points, a, size / 4);
  evaluate(first + offsetof(leaf_point, b), sizeof *points, b, size / 4);
  leaves[size / 4](points);
  interpolate(out, first + offsetof(leaf_point, product), sizeof *points, size / 2);
}

typedef void multiplier(uint32_t* out, const uint32_t* a, const uint32_t* b);

/* It loses no bits. */
PQVP_INLINE void karatsuba(uint32_t* restrict out, const uint32_t* restrict a,
                           const uint32_t* restrict b, size_t size, multiplier* of_halves) {
  const size_t half = size / 2;
  uint32_t a_sum[MIDDLE / 2];
  uint32_t b_sum[MIDDLE / 2];
  uint32_t cross[MIDDLE];
  PQVP_UNROLL(10)
  for (size_t i = 0; i < half; ++i) {
    a_sum[i] = a[i] + a[half + i];
    b_sum[i] = b[i] + b[half + i];
  }
  of_halves(out, a, b);
  of_halves(out + size, a + half, b + half);
  of_halves(cross, a_sum, b_sum);
  PQVP_UNROLL(10)
  for (size_t i = 0; i < half; ++i) {
    const uint32_t inner = out[half + i] - out[size + i];
    out[half + i] = cross[i] - out[i] + inner;
    out[size + i] = cross[half + i] - out[size + half + i] - inner;
  }
}

PQVP_APART void multiply_10(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  schoolbook(out, a, b, 10);
}

PQVP_APART void multiply_20(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  karatsuba(out, a, b, 20, multiply_10);
}

PQVP_APART void multiply_40(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  karatsuba(out, a, b, 40, multiply_20);
}

PQVP_APART void multiply_80(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  karatsuba(out, a, b, 80, multiply_40);
}

static void second_level(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t size) {
  middle_point points[POINTS];
  char* const first = (char*)points;
  evaluate(first + offsetof(middle_point, a), sizeof *points, a, size / 4);
  evaluate(first + offsetof(middle_point, b), sizeof *points, b, size / 4);
  for (middle_point* p = points; p != points + POINTS; ++p) {
    if (size / 4 == MIDDLE) {
      multiply_80(p->product, p->a, p->b);
    } else {
      third_level(p->product, p->a, p->b, size / 4);
    }
  }
  interpolate(out, first + offsetof(middle_point, product), sizeof *points, size / 2);
}

void pqvp_toom_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t size) {
  /* A point's product takes the place of its operands, which second_level has read by then. */
  const size_t cubics = size / 4;
  uint32_t points[POINTS * 2 * cubics];
  const size_t stride = 2 * cubics * sizeof *points;
  evaluate(points, stride, a, cubics);
  evaluate(points + cubics, stride, b, cubics);
  for (size_t i = 0; i < POINTS; ++i) {
    uint32_t* const point = points + 2 * cubics * i;
    second_level(point, point, point + cubics, cubics);
  }
  interpolate(out, points, stride, size / 2);
}
