#include "models/crypto/mldsa/message.h"

#include "models/crypto/activity.h"
#include "models/crypto/hash/sha256.h"
#include "models/crypto/hash/sha512.h"
#include "models/crypto/kem/hashing.h"

enum { SHA2_256 = 1, SHA2_224 = 4, SHA3_224 = 7 };

const pqvp_prehash pqvp_prehashes[PQVP_PREHASHES] = {{"none", 0, -1},
                                                     {"sha2-256", 32, -1},
                                                     {"sha2-384", 48, -1},
                                                     {"sha2-512", 64, -1},
                                                     {"sha2-224", 28, -1},
                                                     {"sha2-512/224", 28, -1},
                                                     {"sha2-512/256", 32, -1},
                                                     {"sha3-224", 28, -1},
                                                     {"sha3-256", 32, PQVP_SHA3_256},
                                                     {"sha3-384", 48, -1},
                                                     {"sha3-512", 64, PQVP_SHA3_512},
                                                     {"shake-128", 32, PQVP_SHAKE128},
                                                     {"shake-256", 64, PQVP_SHAKE256}};

void pqvp_mldsa_prehash(const pqvp_backends* with, unsigned function, uint8_t* digest,
                        const uint8_t* message, size_t bytes) {
  const pqvp_prehash* const its = &pqvp_prehashes[function];
  PQVP_ENTER(PQVP_HASHING);
  if (its->on_back_end >= 0) {
    pqvp_kem_hash(with, (pqvp_hash_function)its->on_back_end, digest, its->digest_bytes, message,
                  bytes);
  } else if (function >= SHA3_224) {
    pqvp_sha3(digest, its->digest_bytes, message, bytes);
  } else if (function == SHA2_256 || function == SHA2_224) {
    pqvp_sha256_family(digest, its->digest_bytes, message, bytes);
  } else {
    pqvp_sha512_family(digest, its->digest_bytes, message, bytes);
  }
  PQVP_LEAVE();
}

size_t pqvp_mldsa_header(uint8_t* out, unsigned function, const uint8_t* context,
                         uint8_t context_bytes) {
  /* In DER, 2.16.840.1.101.3.4.2 and room for one more number. */
  static const uint8_t identifier[] = {6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2};
  size_t at = 0;
  out[at++] = function != 0;
  out[at++] = context_bytes;
  for (size_t i = 0; i < context_bytes; ++i) out[at++] = context[i];
  if (function == 0) return at;
  for (size_t i = 0; i < sizeof identifier; ++i) out[at++] = identifier[i];
  out[at++] = (uint8_t)function;
  return at;
}
