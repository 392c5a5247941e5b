/* The reference that products are checked against. It shares no code with pqvp_ring_multiply. */
#ifndef PQVP_CRYPTO_SCHOOLBOOK_H
#define PQVP_CRYPTO_SCHOOLBOOK_H

#include "models/crypto/ring.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The same contract as pqvp_ring_multiply. It divides by q, which on some processors takes a time
 * that depends on the operands. It uses 15 KiB of stack. */
void pqvp_ring_schoolbook(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                          const uint16_t* large, bool accumulate);

#ifdef __cplusplus
}
#endif

#endif
