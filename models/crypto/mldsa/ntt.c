/* FIPS 204, 7.5, with Montgomery's multiplication and no other reduction. */

/* Scheduling before register allocation makes GCC spill here. */
#if defined(__riscv) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include "models/crypto/mldsa/poly.h"

enum {
  OVER_Q = 58728449, /* modulo 2^32 */
  SCALE = 41978 /* 2^64 / 256 mod q, which also makes up for the 2^-32 of a pointwise product */
};

/* 2^32 times 1753 to the power of the index with its 8 bits reversed, within +-q/2. */
static const int32_t zetas[MLDSA_N] = {
    -4186625, 25847,    -2608894, -518909,  237124,   -777960,  -876248,  466468,   1826347,
    2353451,  -359251,  -2091905, 3119733,  -2884855, 3111497,  2680103,  2725464,  1024112,
    -1079900, 3585928,  -549488,  -1119584, 2619752,  -2108549, -2118186, -3859737, -1399561,
    -3277672, 1757237,  -19422,   4010497,  280005,   2706023,  95776,    3077325,  3530437,
    -1661693, -3592148, -2537516, 3915439,  -3861115, -3043716, 3574422,  -2867647, 3539968,
    -300467,  2348700,  -539299,  -1699267, -1643818, 3505694,  -3821735, 3507263,  -2140649,
    -1600420, 3699596,  811944,   531354,   954230,   3881043,  3900724,  -2556880, 2071892,
    -2797779, -3930395, -1528703, -3677745, -3041255, -1452451, 3475950,  2176455,  -1585221,
    -1257611, 1939314,  -4083598, -1000202, -3190144, -3157330, -3632928, 126922,   3412210,
    -983419,  2147896,  2715295,  -2967645, -3693493, -411027,  -2477047, -671102,  -1228525,
    -22981,   -1308169, -381987,  1349076,  1852771,  -1430430, -3343383, 264944,   508951,
    3097992,  44288,    -1100098, 904516,   3958618,  -3724342, -8578,    1653064,  -3249728,
    2389356,  -210977,  759969,   -1316856, 189548,   -3553272, 3159746,  -1851402, -2409325,
    -177440,  1315589,  1341330,  1285669,  -1584928, -812732,  -1439742, -3019102, -3881060,
    -3628969, 3839961,  2091667,  3407706,  2316500,  3817976,  -3342478, 2244091,  -2446433,
    -3562462, 266997,   2434439,  -1235728, 3513181,  -3520352, -3759364, -1197226, -3193378,
    900702,   1859098,  909542,   819034,   495491,   -1613174, -43260,   -522500,  -655327,
    -3122442, 2031748,  3207046,  -3556995, -525098,  -768622,  -3595838, 342297,   286988,
    -2437823, 4108315,  3437287,  -3342277, 1735879,  203044,   2842341,  2691481,  -2590150,
    1265009,  4055324,  1247620,  2486353,  1595974,  -3767016, 1250494,  2635921,  -3548272,
    -2994039, 1869119,  1903435,  -1050970, -1333058, 1237275,  -3318210, -1430225, -451100,
    1312455,  3306115,  -1962642, -1279661, 1917081,  -2546312, -1374803, 1500165,  777191,
    2235880,  3406031,  -542412,  -2831860, -1671176, -1846953, -2584293, -3724270, 594136,
    -3776993, -2013608, 2432395,  2454455,  -164721,  1957272,  3369112,  185531,   -1207385,
    -3183426, 162844,   1616392,  3014001,  810149,   1652634,  -3694233, -1799107, -3038916,
    3523897,  3866901,  269760,   2213111,  -975884,  1717735,  472078,   -426683,  1723600,
    -1803090, 1910376,  -1667432, -1104333, -260646,  -3833893, -2939036, -2235985, -420899,
    -2286327, 183443,   -976891,  1612842,  -3545687, -554416,  3919660,  -48306,   -1362209,
    3937738,  1400424,  -846154,  1976782};

PQVP_INLINE int32_t high_half(int32_t a, int32_t b) { return (int32_t)((int64_t)a * b >> 32); }
PQVP_INLINE int32_t low_half(int32_t a, int32_t b) { return (int32_t)((uint32_t)a * (uint32_t)b); }

/* A constant within +-q/2, and that over q modulo 2^32. */
typedef struct {
  int32_t value, over_q;
} factor;

PQVP_INLINE factor factor_of(int32_t value) {
  return (factor){value, (int32_t)opaque((uint32_t)low_half(value, OVER_Q))};
}

/* x by / 2^32 mod q, within +-3q/4. */
PQVP_INLINE int32_t times(int32_t x, factor by) {
  return high_half(x, by.value) - high_half(low_half(x, by.over_q), MLDSA_Q);
}

/* `count` layers from `first` on, in one pass: each step keeps 2^count coefficients in registers.
 * The inverse takes those layers in the opposite order. */
PQVP_INLINE void layers(int32_t* c, unsigned first, unsigned count, bool inverse) {
  const unsigned held = 1U << count;
  const size_t gap = MLDSA_N >> (first + count);
  for (unsigned block = 0; block < 1U << first; ++block, c += (held - 1) * gap) {
    factor zeta[8]; /* a binary tree, with its root at 1 */
    PQVP_UNROLL(7)
    for (unsigned node = 1; node < held; ++node) {
      const unsigned depth = node / 4 + (node > 1);
      const unsigned layer = 1U << (first + depth);
      const unsigned place = (block << depth) + node - (1U << depth);
      zeta[node] = factor_of(zetas[inverse ? 2 * layer - 1 - place : layer + place]);
    }
    for (const int32_t* const end = c + gap; c != end; ++c) {
      int32_t x[8];
      PQVP_UNROLL(8)
      for (unsigned i = 0; i < held; ++i) x[i] = c[i * gap];
      PQVP_UNROLL(12)
      for (unsigned step = 0; step < count * held / 2; ++step) {
        const unsigned depth = inverse ? count - 1 - step / (held / 2) : step / (held / 2);
        const unsigned apart = held / 2 >> depth;
        const unsigned group = step % (held / 2) / apart;
        const unsigned i = 2 * apart * group + step % apart;
        const factor by = zeta[(1U << depth) + group];
        const int32_t upper = inverse ? x[i + apart] : times(x[i + apart], by);
        x[i + apart] = inverse ? times(upper - x[i], by) : x[i] - upper;
        x[i] += upper;
      }
      PQVP_UNROLL(8)
      for (unsigned i = 0; i < held; ++i) c[i * gap] = x[i];
    }
  }
}

/* Each layer adds less than 3q/4 to a coefficient. */
void pqvp_mldsa_ntt(pqvp_mldsa_poly* p) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  layers(p->c, 0, 2, false);
  layers(p->c, 2, 3, false);
  layers(p->c, 5, 3, false);
  PQVP_LEAVE();
}

/* Each layer may double a coefficient, so they must begin within +-q. */
PQVP_APART void invert(pqvp_mldsa_poly* p) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  layers(p->c, 5, 3, true);
  layers(p->c, 2, 3, true);
  layers(p->c, 0, 2, true);
  const factor scale = factor_of(SCALE);
  PQVP_UNROLL(8)
  for (unsigned i = 0; i < MLDSA_N; ++i) p->c[i] = times(p->c[i], scale);
  PQVP_LEAVE();
}

void pqvp_mldsa_product(pqvp_mldsa_poly* out, const pqvp_mldsa_poly* a, const pqvp_mldsa_poly* b,
                        size_t terms) {
  enum { AT_ONCE = 4 };
  PQVP_ENTER(PQVP_MULTIPLYING);
  for (unsigned at = 0; at < MLDSA_N; at += AT_ONCE) {
    int64_t sum[AT_ONCE];
    PQVP_UNROLL(4)
    for (unsigned i = 0; i < AT_ONCE; ++i) sum[i] = (int64_t)a->c[at + i] * b->c[at + i];
    for (size_t t = 1; t < terms; ++t) {
      PQVP_UNROLL(4)
      for (unsigned i = 0; i < AT_ONCE; ++i) sum[i] += (int64_t)a[t].c[at + i] * b[t].c[at + i];
    }
    PQVP_UNROLL(4)
    for (unsigned i = 0; i < AT_ONCE; ++i) {
      out->c[at + i] =
          (int32_t)(sum[i] >> 32) - high_half(low_half((int32_t)sum[i], OVER_Q), MLDSA_Q);
    }
  }
  PQVP_LEAVE();
  invert(out);
}
