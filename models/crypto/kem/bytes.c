#include "models/crypto/kem/bytes.h"

#include "models/crypto/activity.h"

uint32_t pqvp_differ_mask(const uint8_t* a, const uint8_t* b, size_t bytes) {
  uint32_t difference = 0;
  PQVP_UNROLL(8)
  for (size_t i = 0; i < bytes; ++i) difference |= a[i] ^ b[i];
  return nonzero_mask(difference);
}

void pqvp_copy_if(uint32_t mask, uint8_t* out, const uint8_t* in, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) out[i] ^= (uint8_t)(mask & (out[i] ^ in[i]));
}

/* A group is eight values, which fill `bits` bytes. */
PQVP_INLINE void pack_groups(uint8_t* restrict out, const uint16_t* restrict values, size_t groups,
                             unsigned bits) {
  for (; groups > 0; --groups, values += 8, out += bits) {
    uint32_t pending = 0;
    PQVP_UNROLL(8)
    for (unsigned i = 0; i < 8; ++i) {
      const unsigned first = i * bits / 8;
      const unsigned filled = (i + 1) * bits / 8 - first;
      pending |= (values[i] & ((1U << bits) - 1)) << (i * bits % 8);
      if (filled > 0) out[first] = (uint8_t)pending;
      if (filled > 1) out[first + 1] = (uint8_t)(pending >> 8);
      pending >>= 8 * filled;
    }
  }
}

PQVP_INLINE void unpack_groups(uint16_t* restrict values, const uint8_t* restrict in, size_t groups,
                               unsigned bits) {
  for (; groups > 0; --groups, values += 8, in += bits) {
    uint32_t pending = 0;
    PQVP_UNROLL(8)
    for (unsigned i = 0; i < 8; ++i) {
      const unsigned next = (i * bits + 7) / 8;
      const unsigned held = 8 * next - i * bits;
      if (held < bits) pending |= (uint32_t)in[next] << held;
      if (held + 8 < bits) pending |= (uint32_t)in[next + 1] << (held + 8);
      values[i] = (uint16_t)(pending & ((1U << bits) - 1));
      pending >>= bits;
    }
  }
}

/* Each width gets its own code, in which all shifts are constants. */
#define FOR_EACH_WIDTH(X) X(1) X(3) X(4) X(5) X(6) X(10) X(11) X(12) X(13)

static void pack_whole(uint8_t* out, const uint16_t* values, size_t groups, unsigned bits) {
#define PACK(width) \
  if (bits == (width)) pack_groups(out, values, groups, width);
  FOR_EACH_WIDTH(PACK)
}

static void unpack_whole(uint16_t* values, const uint8_t* in, size_t groups, unsigned bits) {
#define UNPACK(width) \
  if (bits == (width)) unpack_groups(values, in, groups, width);
  FOR_EACH_WIDTH(UNPACK)
}

void pqvp_pack(uint8_t* out, const uint16_t* values, size_t count, unsigned bits) {
  PQVP_ENTER(PQVP_PACKING);
  pack_whole(out, values, count / 8, bits);
  const size_t rest = count % 8;
  if (rest != 0) {
    uint16_t group[8] = {0};
    uint8_t bytes[16] = {0};
    for (size_t i = 0; i < rest; ++i) group[i] = values[count - rest + i];
    pack_whole(bytes, group, 1, bits);
    pqvp_copy(out + count / 8 * bits, bytes, (rest * bits + 7) / 8);
  }
  PQVP_LEAVE();
}

void pqvp_unpack(uint16_t* values, const uint8_t* in, size_t count, unsigned bits) {
  PQVP_ENTER(PQVP_PACKING);
  unpack_whole(values, in, count / 8, bits);
  const size_t rest = count % 8;
  if (rest != 0) {
    uint16_t group[8] = {0};
    uint8_t bytes[16] = {0};
    pqvp_copy(bytes, in + count / 8 * bits, (rest * bits + 7) / 8);
    unpack_whole(group, bytes, 1, bits);
    for (size_t i = 0; i < rest; ++i) values[count - rest + i] = group[i];
  }
  PQVP_LEAVE();
}
