/* Jobs for the Scloud+ core, to give to pqvp_start or pqvp_run. docs/designs/scloud.md describes
 * them. */
#ifndef PQVP_SCLOUD_H
#define PQVP_SCLOUD_H

#include "models/crypto/scloud/scloud.h"
#include "pqvp_accelerator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The handle's `design`. */
enum { PQVP_SCLOUD = 8 };

/* What each operation reads and writes, all in packed formats; || joins byte strings.
 *
 *                 key      ciphertext  seed              result
 *   PKE_KEYGEN                         alpha             pke_sk || pk
 *   PKE_ENCRYPT   pk                   message || coins  ct
 *   PKE_DECRYPT   pke_sk   ct                            message
 *   KEYGEN                             alpha || z        sk, which is pke_sk || pk || H(pk) || z
 *   ENCAPS        pk                   message           ss || ct
 *   DECAPS        sk       ct                            ss
 *
 * So pk begins `pke_sk_bytes` into a result of either key generation, and ct `message_bytes` into
 * that of an encapsulation. */
typedef enum {
  PQVP_SCLOUD_PKE_KEYGEN = 1,
  PQVP_SCLOUD_PKE_ENCRYPT = 2,
  PQVP_SCLOUD_PKE_DECRYPT = 3,
  PQVP_SCLOUD_KEYGEN = 4,
  PQVP_SCLOUD_ENCAPS = 5,
  PQVP_SCLOUD_DECAPS = 6
} pqvp_scloud_operation;

/* Bus addresses, of any alignment. Those that an operation has no use for are ignored. The result
 * may overlap the inputs. */
typedef struct {
  uint32_t key;
  uint32_t ciphertext;
  uint32_t seed;
  uint32_t result;
} pqvp_scloud_operands;

/* The job's buffers have the operation's lengths: `in` is key, ciphertext and seed, in that order.
 * An unknown operation gives a job that ends with PQVP_ERROR_COMMAND. */
pqvp_job pqvp_scloud_job(const pqvp_scloud_level* level, pqvp_scloud_operation operation,
                         pqvp_scloud_operands at);

#ifdef __cplusplus
}
#endif

#endif
