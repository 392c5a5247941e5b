/* The AES S-box as a circuit, on 32 bytes at once. It inverts in the tower GF(((2^2)^2)^2), with a
 * normal basis at each level. In AES's field the bases are {W, W + 1}, {Z, Z + 1} and {Y, Y + 1}
 * for W = 0xBC, Z = 0x5C and Y = 0xFE, the choice that needs the fewest XORs to enter and leave. */
#ifndef PQVP_CRYPTO_HASH_AES_SBOX_H
#define PQVP_CRYPTO_HASH_AES_SBOX_H

#include "models/crypto/words.h"

typedef struct {
  uint32_t lo, hi;
} gf4;

typedef struct {
  gf4 lo, hi;
} gf16;

PQVP_INLINE gf4 add4(gf4 a, gf4 b) { return (gf4){a.lo ^ b.lo, a.hi ^ b.hi}; }
/* Also the inverse. */
PQVP_INLINE gf4 square4(gf4 a) { return (gf4){a.hi, a.lo}; }
PQVP_INLINE gf4 times_w(gf4 a) { return (gf4){a.hi, a.lo ^ a.hi}; }

PQVP_INLINE gf4 multiply4(gf4 a, gf4 b) {
  const uint32_t cross = (a.lo ^ a.hi) & (b.lo ^ b.hi);
  return (gf4){(a.lo & b.lo) ^ cross, (a.hi & b.hi) ^ cross};
}

PQVP_INLINE gf16 add16(gf16 a, gf16 b) { return (gf16){add4(a.lo, b.lo), add4(a.hi, b.hi)}; }

PQVP_INLINE gf16 multiply16(gf16 a, gf16 b) {
  const gf4 cross = times_w(multiply4(add4(a.lo, a.hi), add4(b.lo, b.hi)));
  return (gf16){add4(multiply4(a.lo, b.lo), cross), add4(multiply4(a.hi, b.hi), cross)};
}

PQVP_INLINE gf16 invert16(gf16 a) {
  const gf4 over_norm = square4(add4(times_w(square4(add4(a.lo, a.hi))), multiply4(a.lo, a.hi)));
  return (gf16){multiply4(over_norm, a.hi), multiply4(over_norm, a.lo)};
}

/* x[i] holds bit i of each byte. */
PQVP_INLINE void substitute(uint32_t x[8]) {
  const uint32_t s0 = x[0] ^ x[6];
  const uint32_t s1 = x[5] ^ s0;
  const uint32_t s2 = x[1] ^ s1;
  const uint32_t s3 = x[1] ^ x[3];
  const uint32_t s4 = x[7] ^ s1;
  const uint32_t s5 = x[2] ^ x[7];
  const uint32_t s6 = s2 ^ s5;
  const uint32_t s7 = x[4] ^ s1;
  const uint32_t s8 = x[2] ^ s0;
  const uint32_t s9 = s3 ^ s8;
  const uint32_t s10 = x[0] ^ x[4];
  const uint32_t s11 = x[7] ^ s3;
  const uint32_t s12 = s10 ^ s11;
  const gf16 lo = {{s2, s4}, {s6, s7}};
  const gf16 hi = {{s1, s9}, {s12, x[0]}};

  const gf16 sum = add16(lo, hi);
  const gf16 scaled_square = {{sum.lo.lo ^ sum.lo.hi, sum.lo.hi},
                              {sum.lo.hi ^ sum.hi.hi, sum.lo.lo ^ sum.hi.lo}};
  const gf16 over_norm = invert16(add16(scaled_square, multiply16(lo, hi)));
  const gf16 u = multiply16(over_norm, hi);
  const gf16 v = multiply16(over_norm, lo);

  const uint32_t t0 = u.lo.lo ^ v.hi.lo;
  const uint32_t t1 = u.lo.hi ^ u.hi.hi;
  const uint32_t t2 = u.hi.hi ^ v.lo.hi;
  const uint32_t t3 = u.hi.lo ^ t0;
  const uint32_t t4 = v.lo.lo ^ t1;
  const uint32_t t5 = u.lo.lo ^ u.lo.hi;
  const uint32_t t6 = v.lo.lo ^ t5;
  const uint32_t t7 = v.hi.hi ^ t0;
  const uint32_t t8 = t2 ^ t7;
  const uint32_t t9 = t1 ^ t3;
  const uint32_t t10 = u.hi.lo ^ v.hi.lo;
  x[0] = ~t4;
  x[1] = ~t6;
  x[2] = t8;
  x[3] = t9;
  x[4] = t3;
  x[5] = ~t2;
  x[6] = ~t10;
  x[7] = t0;
}

#endif
