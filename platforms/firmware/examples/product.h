/* One product on whichever multiplier is there: its operands, its job and its check. */
#ifndef PRODUCT_H
#define PRODUCT_H

#include "pqvp.h"

typedef struct {
  const pqvp_ring* ring;
  pqvp_job job;

  /* The operands' coefficients, x^0 first. The addend is 0 for a core that takes none. */
  int8_t small[PQVP_RING_MAX_N];
  uint16_t large[PQVP_RING_MAX_N];
  uint16_t addend[PQVP_RING_MAX_N];

  /* What the DMA reads and writes, in the core's layout. */
  struct {
    uint8_t small[PQVP_RING_MAX_N];
    uint8_t large[2 * PQVP_RING_MAX_N];
    uint8_t addend[2 * PQVP_RING_MAX_N];
    uint8_t result[2 * PQVP_RING_MAX_N];
  } dma;
} pqvp_product;

/* Ends the program with a message unless the status is PQVP_OK. */
void require(pqvp_status status);

/* Finds a ring that the core accepts, draws operands, and fills the buffers and the job. */
void product_prepare(pqvp_product* product, pqvp_accelerator* device);

/* Compares what the job wrote with the schoolbook product, and prints the verdict. */
bool product_check(const pqvp_product* product, const pqvp_accelerator* device);

#endif
