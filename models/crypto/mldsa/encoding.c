#include "models/crypto/mldsa/poly.h"

/* Eight coefficients fill `bits` bytes. */
PQVP_INLINE void pack(uint8_t* restrict out, const int32_t* restrict c, unsigned bits,
                      int32_t top) {
  const int32_t sign = top != 0 ? -1 : 1;
  for (const int32_t* const end = c + MLDSA_N; c != end; c += 8) {
    uint32_t pending = 0;
    PQVP_UNROLL(8)
    for (unsigned i = 0; i < 8; ++i) {
      pending |= (uint32_t)(top + sign * c[i]) << (i * bits % 8);
      PQVP_UNROLL(3)
      for (unsigned byte = i * bits / 8; byte < (i + 1) * bits / 8; ++byte, pending >>= 8) {
        *out++ = (uint8_t)pending;
      }
    }
  }
}

PQVP_INLINE void unpack(int32_t* restrict c, const uint8_t* restrict in, unsigned bits,
                        int32_t top) {
  const int32_t sign = top != 0 ? -1 : 1;
  for (const int32_t* const end = c + MLDSA_N; c != end; c += 8) {
    uint32_t pending = 0;
    PQVP_UNROLL(8)
    for (unsigned i = 0; i < 8; ++i) {
      PQVP_UNROLL(3)
      for (unsigned held = -(i * bits) % 8; held < bits; held += 8) {
        pending |= (uint32_t)*in++ << held;
      }
      c[i] = top + sign * (int32_t)(pending & ((1U << bits) - 1));
      pending >>= bits;
    }
  }
}

/* Each width gets its own code, in which all shifts are constants. */
#define FOR_EACH_WIDTH(X) X(3) X(4) X(6) X(10) X(13) X(18) X(20)

uint8_t* pqvp_mldsa_pack(uint8_t* out, const pqvp_mldsa_poly* p, unsigned bits, int32_t top) {
  PQVP_ENTER(PQVP_PACKING);
#define PACK(width) \
  if (bits == (width)) pack(out, p->c, width, top);
  FOR_EACH_WIDTH(PACK)
  PQVP_LEAVE();
  return out + (size_t)MLDSA_N / 8 * bits;
}

const uint8_t* pqvp_mldsa_unpack(pqvp_mldsa_poly* p, const uint8_t* in, unsigned bits,
                                 int32_t top) {
  PQVP_ENTER(PQVP_PACKING);
#define UNPACK(width) \
  if (bits == (width)) unpack(p->c, in, width, top);
  FOR_EACH_WIDTH(UNPACK)
  PQVP_LEAVE();
  return in + (size_t)MLDSA_N / 8 * bits;
}

/* omega places of coefficients, rising within each polynomial and then zeros; and for each
 * polynomial, where its places end. */
bool pqvp_mldsa_hints_are_well_formed(const pqvp_mldsa* set, const uint8_t* hints) {
  unsigned first = 0;
  for (unsigned i = 0; i < set->k; ++i) {
    const unsigned end = hints[set->omega + i];
    if (end < first || end > set->omega) return false;
    for (unsigned at = first + 1; at < end; ++at) {
      if (hints[at - 1] >= hints[at]) return false;
    }
    first = end;
  }
  for (; first < set->omega; ++first) {
    if (hints[first] != 0) return false;
  }
  return true;
}
