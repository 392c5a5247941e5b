/* Each family's parameter sets, for the table of schemes. */
#ifndef PQVP_CRYPTO_KEM_FAMILIES_H
#define PQVP_CRYPTO_KEM_FAMILIES_H

#include "models/crypto/kem/kem.h"

extern const pqvp_kem pqvp_saber_kems[3];

#endif
