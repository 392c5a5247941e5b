#include "models/crypto/kem/hashing.h"

#include "models/crypto/activity.h"

void pqvp_kem_hash(const pqvp_backends* with, pqvp_hash_function function, uint8_t* out,
                   size_t out_bytes, const uint8_t* in, size_t in_bytes) {
  pqvp_sponge sponge;
  pqvp_kem_stream(with, &sponge, function, out, out_bytes, in, in_bytes);
}

void pqvp_kem_hash_both(const pqvp_backends* with, pqvp_hash_function function, uint8_t* out,
                        size_t out_bytes, const uint8_t* first, size_t first_bytes,
                        const uint8_t* rest, size_t rest_bytes) {
  PQVP_ENTER(PQVP_HASHING);
  if (with->hash.hash_both != NULL) {
    with->hash.hash_both(with->hash.context, function, out, out_bytes, first, first_bytes, rest,
                         rest_bytes);
  } else {
    pqvp_sponge sponge;
    pqvp_sponge_begin(&sponge, function);
    pqvp_sponge_absorb(&sponge, first, first_bytes);
    pqvp_sponge_absorb(&sponge, rest, rest_bytes);
    pqvp_sponge_finish(&sponge);
    pqvp_sponge_squeeze(&sponge, out, out_bytes);
  }
  PQVP_LEAVE();
}

void pqvp_kem_stream(const pqvp_backends* with, pqvp_sponge* sponge, pqvp_hash_function function,
                     uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes) {
  PQVP_ENTER(PQVP_HASHING);
  if (with->hash.hash != NULL) {
    with->hash.hash(with->hash.context, function, out, out_bytes, in, in_bytes);
  } else {
    pqvp_sponge_begin(sponge, function);
    pqvp_sponge_absorb(sponge, in, in_bytes);
    pqvp_sponge_finish(sponge);
    pqvp_sponge_squeeze(sponge, out, out_bytes);
  }
  PQVP_LEAVE();
}

void pqvp_kem_stream_more(const pqvp_backends* with, pqvp_sponge* sponge, uint8_t* out,
                          size_t out_bytes) {
  PQVP_ENTER(PQVP_HASHING);
  if (with->hash.hash != NULL) {
    with->hash.squeeze(with->hash.context, out, out_bytes);
  } else {
    pqvp_sponge_squeeze(sponge, out, out_bytes);
  }
  PQVP_LEAVE();
}
