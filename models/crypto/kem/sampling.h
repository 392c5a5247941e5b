/* From random bytes to small coefficients, in constant time. */
#ifndef PQVP_CRYPTO_KEM_SAMPLING_H
#define PQVP_CRYPTO_KEM_SAMPLING_H

#include "models/crypto/activity.h"
#include "models/crypto/kem/arithmetic.h"
#include "models/crypto/kem/kem.h"

PQVP_INLINE void draw(const pqvp_backends* with, uint8_t* out, size_t bytes) {
  PQVP_ENTER(PQVP_SAMPLING);
  with->random.draw(with->random.context, out, bytes);
  PQVP_LEAVE();
}

/* 256 centred binomial coefficients from 64 * eta bytes, for eta from 2 to 5. */
void pqvp_sample_binomial(int8_t* out, const uint8_t* in, unsigned eta);

/* Sorts upwards by a fixed network. `words` has room for `count` rounded up to a multiple of 4. */
void pqvp_sort(uint32_t* words, size_t count);

#endif
