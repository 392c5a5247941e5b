#include "models/crypto/hankel_karatsuba.h"
#include "models/crypto/hankel_toom.h"
#include "models/crypto/ring_backends.h"

static void karatsuba_base(int32_t* restrict out, const int16_t* restrict h,
                           const int16_t* restrict w, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    int32_t sum = 0;
    for (size_t j = 0; j < size; ++j) sum += h[i + j] * w[j];
    out[i] += sum;
  }
}

static void toom_base(uint16_t* restrict out, const uint16_t* restrict h,
                      const uint32_t* restrict w, size_t size) {
  for (size_t i = 0; i < size; ++i) out[i] = 0;
  for (size_t j = 0; j < size; ++j) {
    const uint16_t entry = (uint16_t)w[j];
    for (size_t i = 0; i < size; ++i) out[i] = (uint16_t)(out[i] + (uint32_t)h[i + j] * entry);
  }
}

void pqvp_ring_multiply_portable(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                                 const uint16_t* large, bool accumulate) {
  (pqvp_ring_q_is_prime(ring) ? karatsuba_multiply : toom_multiply)(ring, product, small, large,
                                                                    accumulate);
}
