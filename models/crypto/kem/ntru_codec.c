#include "models/crypto/kem/ntru_codec.h"

#include "models/crypto/activity.h"
#include "models/crypto/kem/bytes.h"
#include "models/crypto/kem/sampling.h"

PQVP_INLINE uint8_t pack_group(const int8_t* in, size_t count) {
  uint32_t byte = 0;
  PQVP_UNROLL(5)
  for (size_t i = count; i-- > 0;)
    byte = 3 * byte + ((uint32_t)in[i] & 3) - ((uint32_t)in[i] >> 31);
  return (uint8_t)byte;
}

PQVP_INLINE void unpack_group(int8_t* out, uint32_t byte, size_t count) {
  PQVP_UNROLL(5)
  for (size_t i = 0; i < count; ++i, byte = third(byte)) out[i] = (int8_t)(mod3(byte + 1) - 1);
}

void pqvp_ntru_pack_ternary(const pqvp_ring* ring, uint8_t* out, const int8_t* in) {
  PQVP_ENTER(PQVP_PACKING);
  size_t left = ring->n - 1U;
  for (; left >= 5; left -= 5, in += 5) *out++ = pack_group(in, 5);
  if (left > 0) *out = pack_group(in, left);
  PQVP_LEAVE();
}

void pqvp_ntru_unpack_ternary(const pqvp_ring* ring, int8_t* out, const uint8_t* in) {
  PQVP_ENTER(PQVP_PACKING);
  size_t left = ring->n - 1U;
  out[left] = 0;
  for (; left >= 5; left -= 5, out += 5) unpack_group(out, *in++, 5);
  if (left > 0) unpack_group(out, *in, left);
  PQVP_LEAVE();
}

void pqvp_ntru_unpack_sum_zero(const pqvp_ring* ring, uint16_t* out, const uint8_t* in) {
  PQVP_ENTER(PQVP_PACKING);
  const size_t last = ring->n - 1U;
  pqvp_unpack(out, in, last, ntru_q_bits(ring));
  uint32_t sum = 0;
  PQVP_UNROLL(8)
  for (size_t i = 0; i < last; ++i) sum += out[i];
  out[last] = (uint16_t)(-sum & (ring->q - 1U));
  PQVP_LEAVE();
}

void pqvp_ntru_sample(const pqvp_ring* ring, int8_t* out, const uint8_t* in, bool correlated) {
  PQVP_ENTER(PQVP_SAMPLING);
  const size_t last = ring->n - 1U;
  PQVP_UNROLL(4)
  for (size_t i = 0; i < last; ++i) out[i] = (int8_t)(mod3(in[i] + 1U) - 1);
  out[last] = 0;
  if (correlated) {
    int32_t sum = 0;
    for (size_t i = 0; i < last; ++i) sum += out[i] * out[i + 1];
    const int32_t sign = (int32_t)opaque(negative_mask((uint32_t)sum) | 1);
    for (size_t i = 0; i < last; i += 2) out[i] = (int8_t)(sign * out[i]);
  }
  PQVP_LEAVE();
}

void pqvp_ntru_sample_fixed_weight(const pqvp_ring* ring, int8_t* out, const uint8_t* in) {
  PQVP_ENTER(PQVP_SAMPLING);
  const size_t last = ring->n - 1U; /* a multiple of 4 */
  uint32_t words[NTRU_MAX_N - 1];
  /* The order is that of signed words, so the top bit is inverted. */
  const uint32_t top = 1U << 31;
  for (size_t i = 0; i < last; i += 4, in += 15) {
    words[i] = (pqvp_load32(in) << 2) ^ top;
    words[i + 1] = ((uint32_t)in[3] >> 6 << 2 | pqvp_load32(in + 4) << 4) ^ top;
    words[i + 2] = ((uint32_t)in[7] >> 4 << 2 | pqvp_load32(in + 8) << 6) ^ top;
    words[i + 3] = (pqvp_load32(in + 11) & ~3U) ^ top;
  }
  /* The low two bits are a coefficient mod 3. */
  const size_t half = ntru_weight(ring) / 2;
  for (size_t i = 0; i < half; ++i) {
    words[i] |= 1;
    words[half + i] |= 2;
  }
  pqvp_sort(words, last);
  PQVP_UNROLL(4)
  for (size_t i = 0; i < last; ++i) out[i] = (int8_t)((words[i] & 1) - (words[i] >> 1 & 1));
  out[last] = 0;
  PQVP_LEAVE();
}
