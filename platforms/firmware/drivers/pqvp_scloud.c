#include "pqvp_scloud.h"

typedef struct {
  uint32_t key, ciphertext, seed, result;
} lengths;

static lengths lengths_of(const pqvp_scloud_level* level, pqvp_scloud_operation operation) {
  const uint32_t message = level->message_bytes;
  const uint32_t seed = PQVP_SCLOUD_SEED_BYTES;
  switch (operation) {
    case PQVP_SCLOUD_PKE_KEYGEN:
      return (lengths){.seed = seed, .result = level->pke_sk_bytes + level->pk_bytes};
    case PQVP_SCLOUD_PKE_ENCRYPT:
      return (lengths){.key = level->pk_bytes, .seed = message + seed, .result = level->ct_bytes};
    case PQVP_SCLOUD_PKE_DECRYPT:
      return (lengths){
          .key = level->pke_sk_bytes, .ciphertext = level->ct_bytes, .result = message};
    case PQVP_SCLOUD_KEYGEN:
      return (lengths){.seed = 2 * seed, .result = level->sk_bytes};
    case PQVP_SCLOUD_ENCAPS:
      return (lengths){
          .key = level->pk_bytes, .seed = message, .result = message + level->ct_bytes};
    case PQVP_SCLOUD_DECAPS:
      return (lengths){.key = level->sk_bytes, .ciphertext = level->ct_bytes, .result = message};
  }
  return (lengths){0};
}

pqvp_job pqvp_scloud_job(const pqvp_scloud_level* level, pqvp_scloud_operation operation,
                         pqvp_scloud_operands at) {
  const lengths bytes = lengths_of(level, operation);
  return (pqvp_job){
      .command = level->id << 8 | (uint32_t)operation,
      .in = {{at.key, bytes.key}, {at.ciphertext, bytes.ciphertext}, {at.seed, bytes.seed}},
      .out = {at.result, bytes.result}};
}
