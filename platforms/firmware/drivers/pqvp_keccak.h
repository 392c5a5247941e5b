/* Jobs for the Keccak engine, to give to pqvp_start or pqvp_run. */
#ifndef PQVP_KECCAK_H
#define PQVP_KECCAK_H

#include "models/crypto/hash/sha3.h"
#include "pqvp_accelerator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The handle's `design`. */
enum { PQVP_KECCAK = 6 };

/* Bits of the command, above the function. */
enum {
  PQVP_KECCAK_SQUEEZE = 4, /* more of the last SHAKE */
  PQVP_KECCAK_APPEND = 8,  /* the input goes on with an open message */
  PQVP_KECCAK_OPEN = 16,   /* more of the message follows */
  PQVP_KECCAK_PERMUTE = 32 /* a whole state, from memory to memory */
};

/* Hashes a whole message. A SHA-3 digest may be cut short; SHAKE gives any length. */
pqvp_job pqvp_hash_job(pqvp_hash_function function, pqvp_buffer out, pqvp_buffer in);

/* More of the last SHAKE, whose output so far must be a multiple of 8 bytes. */
pqvp_job pqvp_squeeze_job(pqvp_buffer out);

/* A message in parts: the first, any number of further ones, then the last. All but the last are a
 * non-zero multiple of 8 bytes. */
pqvp_job pqvp_absorb_job(pqvp_hash_function function, pqvp_buffer in, bool first);
pqvp_job pqvp_finish_job(pqvp_hash_function function, pqvp_buffer out, pqvp_buffer in);

/* Applies Keccak-f[1600] to the 200 bytes at `in`, and puts them at `out`, which may be the same
 * address. It ends any message or SHAKE that the engine holds. */
pqvp_job pqvp_permute_job(uint32_t out, uint32_t in);

#ifdef __cplusplus
}
#endif

#endif
