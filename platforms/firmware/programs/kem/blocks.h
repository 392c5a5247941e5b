/* A scheme's work on users' blocks, through their drivers. */
#ifndef PQVP_KEM_BLOCKS_H
#define PQVP_KEM_BLOCKS_H

#include "models/crypto/schemes/table.h"

/* Opens those that the host names, and puts them in the back ends or in the scheme's place. */
void pqvp_use_blocks(pqvp_backends* with, pqvp_scheme* scheme);

#endif
