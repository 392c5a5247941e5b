/* A twiddle factor is held as a fraction of 2^32 (see times_fraction), so a butterfly is two
 * multiplications and two additions. That needs values that are not negative, and a multiple of q
 * added at the start keeps them so. Each transform makes two passes, of four layers and of three.
 */
#include "models/crypto/kem/ntt.h"

#include "models/crypto/activity.h"

enum { N = KYBER_N, Q = KYBER_Q, OVER_128 = 3303 };

#define F(c) (uint32_t)((((uint64_t)(c) << 32) + Q - 1) / Q)

/* Entry i is 17 to the power of i's 7 bits reversed. */
static const uint32_t twiddles[128] = {
    F(1),    F(1729), F(2580), F(3289), F(2642), F(630),  F(1897), F(848),  F(1062), F(1919),
    F(193),  F(797),  F(2786), F(3260), F(569),  F(1746), F(296),  F(2447), F(1339), F(1476),
    F(3046), F(56),   F(2240), F(1333), F(1426), F(2094), F(535),  F(2882), F(2393), F(2879),
    F(1974), F(821),  F(289),  F(331),  F(3253), F(1756), F(1197), F(2304), F(2277), F(2055),
    F(650),  F(1977), F(2513), F(632),  F(2865), F(33),   F(1320), F(1915), F(2319), F(1435),
    F(807),  F(452),  F(1438), F(2868), F(1534), F(2402), F(2647), F(2617), F(1481), F(648),
    F(2474), F(3110), F(1227), F(910),  F(17),   F(2761), F(583),  F(2649), F(1637), F(723),
    F(2288), F(1100), F(1409), F(2662), F(3281), F(233),  F(756),  F(2156), F(3015), F(3050),
    F(1703), F(1651), F(2789), F(1789), F(1847), F(952),  F(1461), F(2687), F(939),  F(2308),
    F(2437), F(2388), F(733),  F(2337), F(268),  F(641),  F(1584), F(2298), F(2037), F(3220),
    F(375),  F(2549), F(2090), F(1645), F(1063), F(319),  F(2773), F(757),  F(2099), F(561),
    F(2466), F(2594), F(2804), F(1092), F(403),  F(1026), F(1143), F(2150), F(2775), F(886),
    F(1722), F(1212), F(1874), F(1029), F(2110), F(2935), F(885),  F(2154)};

/* `layers` layers on the 2^layers values of `x`, from node `node` of the tree of factors down. */
PQVP_INLINE void forward(uint32_t* x, unsigned layers, const uint32_t* factors, size_t node) {
  const size_t count = (size_t)1 << layers;
  PQVP_UNROLL(4)
  for (unsigned layer = 0; layer < layers; ++layer) {
    const size_t span = (size_t)1 << (layers - 1 - layer);
    PQVP_UNROLL(16)
    for (size_t i = 0; i < count; ++i) {
      if (i & span) continue;
      const uint32_t t = times_fraction(x[i + span], factors[(node << layer) + i / (2 * span)], Q);
      x[i + span] = pqvp_in_turn(x[i] - t);
      x[i] = pqvp_in_turn(x[i] + t);
    }
  }
}

/* Undoes all but the first `skipped` layers, but for a factor of 2 in each. A factor's inverse is
 * minus the factor at the mirrored place of its layer, so `node` counts from the other end. */
PQVP_INLINE void backward(uint32_t* x, unsigned layers, unsigned skipped, const uint32_t* factors,
                          size_t node) {
  const size_t count = (size_t)1 << layers;
  PQVP_UNROLL(4)
  for (unsigned done = 0; done < layers - skipped; ++done) {
    const size_t span = (size_t)1 << done;
    PQVP_UNROLL(16)
    for (size_t i = 0; i < count; ++i) {
      if (i & span) continue;
      const uint32_t factor = factors[((node + 1) << (layers - 1 - done)) - 1 - i / (2 * span)];
      const uint32_t difference = x[i + span] - x[i] + 80 * Q;
      x[i] = pqvp_in_turn(x[i] + x[i + span]);
      x[i + span] = pqvp_in_turn(times_fraction(difference, factor, Q));
    }
  }
}

PQVP_INLINE void load(uint32_t* x, const uint16_t* f, size_t count, size_t stride) {
  PQVP_UNROLL(16)
  for (size_t i = 0; i < count; ++i) x[i] = f[i * stride];
}

PQVP_INLINE void store(uint16_t* f, const uint32_t* x, size_t count, size_t stride) {
  PQVP_UNROLL(16)
  for (size_t i = 0; i < count; ++i) f[i * stride] = (uint16_t)x[i];
}

/* Through this pointer a factor costs one load; as a constant it would cost two instructions. */
PQVP_INLINE const uint32_t* factors_in_memory(void) {
  const uint32_t* factors = twiddles;
  __asm__ volatile("" : "+r"(factors));
  return factors;
}

static void last_layers(uint16_t* f) {
  for (size_t node = 16; node < 32; ++node, f += 16) {
    PQVP_UNROLL(2)
    for (size_t odd = 0; odd < 2; ++odd) {
      uint32_t x[8];
      load(x, f + odd, 8, 2);
      forward(x, 3, twiddles, node);
      store(f + odd, x, 8, 2);
    }
  }
}

/* Each of the seven layers takes off less than q, and an offset in the lower half reaches all. */
void pqvp_ntt_small(uint16_t* out, const int8_t* in) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  for (size_t column = 0; column < 16; ++column) {
    uint32_t x[16];
    PQVP_UNROLL(16)
    for (size_t i = 0; i < 16; ++i) x[i] = (uint32_t)(in[column + 16 * i] + (i < 8 ? 8 * Q : Q));
    forward(x, 4, factors_in_memory(), 1);
    store(out + column, x, 16, 16);
  }
  last_layers(out);
  PQVP_LEAVE();
}

void pqvp_ntt(uint16_t* f) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  for (size_t column = 0; column < 16; ++column) {
    uint32_t x[16];
    load(x, f + column, 16, 16);
    PQVP_UNROLL(8)
    for (size_t i = 0; i < 8; ++i) x[i] += 7 * Q;
    forward(x, 4, factors_in_memory(), 1);
    store(f + column, x, 16, 16);
  }
  last_layers(f);
  PQVP_LEAVE();
}

/* Sums double in each layer, to 2^15 after the first pass and to less than 80q before the last
 * layer, which also divides by 128. */
void pqvp_ntt_inverse(uint16_t* f) {
  PQVP_ENTER(PQVP_TRANSFORMS);
  for (size_t block = 0; block < 16; ++block) {
    PQVP_UNROLL(2)
    for (size_t odd = 0; odd < 2; ++odd) {
      uint32_t x[8];
      load(x, f + 16 * block + odd, 8, 2);
      backward(x, 3, 0, twiddles, 31 - block);
      store(f + 16 * block + odd, x, 8, 2);
    }
  }
  for (size_t column = 0; column < 16; ++column) {
    uint32_t x[16];
    load(x, f + column, 16, 16);
    backward(x, 4, 1, factors_in_memory(), 1);
    PQVP_UNROLL(8)
    for (size_t i = 0; i < 8; ++i) {
      const uint32_t difference = x[i + 8] - x[i] + 80 * Q;
      x[i] = pqvp_in_turn(times_fraction(x[i] + x[i + 8], F(OVER_128), Q));
      x[i + 8] = pqvp_in_turn(times_fraction(difference, F(1729 * OVER_128 % Q), Q));
    }
    store(f + column, x, 16, 16);
  }
  PQVP_LEAVE();
}

/* Mod x^2 - root. The sums stay below 2^31, so each is reduced once. */
PQVP_INLINE void multiply_pair(uint16_t* out, const uint16_t* a, const uint16_t* b, size_t terms,
                               uint32_t root) {
  uint32_t even = 0;
  uint32_t odd = 0;
  PQVP_UNROLL(4)
  for (size_t t = 0; t < terms * N; t += N) {
    even =
        pqvp_in_turn(even + (uint32_t)a[t] * b[t] + a[t + 1] * times_fraction(b[t + 1], root, Q));
    odd = pqvp_in_turn(odd + (uint32_t)a[t] * b[t + 1] + (uint32_t)a[t + 1] * b[t]);
  }
  out[0] = (uint16_t)(even - opaque(Q) * kyber_quotient(even));
  out[1] = (uint16_t)(odd - opaque(Q) * kyber_quotient(odd));
}

PQVP_INLINE void inner_product(uint16_t* out, const uint16_t* a, const uint16_t* b, size_t terms) {
  for (size_t i = 0; i < N; i += 4) {
    const uint32_t root = twiddles[64 + i / 4];
    multiply_pair(out + i, a + i, b + i, terms, root);
    multiply_pair(out + i + 2, a + i + 2, b + i + 2, terms, 1 - root);
  }
}

void pqvp_ntt_inner_product(uint16_t* out, const uint16_t* a, const uint16_t* b, size_t terms) {
  PQVP_ENTER(PQVP_MULTIPLYING);
  if (terms == 2) inner_product(out, a, b, 2);
  if (terms == 3) inner_product(out, a, b, 3);
  if (terms == 4) inner_product(out, a, b, 4);
  PQVP_LEAVE();
}
