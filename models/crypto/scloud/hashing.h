/* Hashing by the caller's backend, or in software if `backend` or its function is NULL. */
#ifndef PQVP_CRYPTO_SCLOUD_HASHING_H
#define PQVP_CRYPTO_SCLOUD_HASHING_H

#include "models/crypto/activity.h"
#include "models/crypto/kem/kem.h"

enum { PQVP_SCLOUD_RATE = 136 }; /* of SHAKE256 and of SHA3-256 */

static inline bool pqvp_scloud_offloads(const pqvp_hash_backend* backend) {
  return backend != NULL && backend->hash != NULL;
}

static inline void pqvp_scloud_hash(const pqvp_hash_backend* backend, pqvp_hash_function function,
                                    uint8_t* out, size_t out_bytes, const uint8_t* in,
                                    size_t in_bytes) {
  PQVP_ENTER(PQVP_HASHING);
  if (pqvp_scloud_offloads(backend)) {
    backend->hash(backend->context, function, out, out_bytes, in, in_bytes);
  } else {
    pqvp_hash(function, out, out_bytes, in, in_bytes);
  }
  PQVP_LEAVE();
}

#endif
