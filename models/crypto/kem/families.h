/* Each family's parameter sets, for the table of schemes. */
#ifndef PQVP_CRYPTO_KEM_FAMILIES_H
#define PQVP_CRYPTO_KEM_FAMILIES_H

#include "models/crypto/kem/kem.h"

extern const pqvp_kem pqvp_saber_kems[3];
extern const pqvp_kem pqvp_kyber_kems[6]; /* round 3, then ML-KEM */
extern const pqvp_kem pqvp_ntru_kems[4];
extern const pqvp_kem pqvp_sntrup_kems[6];
extern const pqvp_kem pqvp_ntrulpr_kems[6];
extern const pqvp_kem pqvp_brlwe_kems[2];

#endif
