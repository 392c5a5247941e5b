/* A scheme's random bytes, from a pool that was filled beforehand. */
#ifndef PQVP_BACKENDS_POOL_H
#define PQVP_BACKENDS_POOL_H

#include "models/crypto/kem/kem.h"

/* Each draw moves `*next` on. The pool must hold all that the scheme will draw. */
pqvp_random_source pqvp_random_from(const uint8_t** next);

#endif
