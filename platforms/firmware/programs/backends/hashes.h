/* A scheme's SHA-3 and SHAKE on a device that offers the service `hash`. */
#ifndef PQVP_BACKENDS_HASHES_H
#define PQVP_BACKENDS_HASHES_H

#include "models/crypto/kem/kem.h"
#include "pqvp_accelerator.h"

/* `engine` is open, and outlives the back end. */
pqvp_hash_backend pqvp_hashes_on(pqvp_accelerator* engine);

/* For a device that takes a message only whole: the back end then copies two parts to `room`. */
void pqvp_join_parts(pqvp_hash_backend* backend, uint8_t* room);

#endif
