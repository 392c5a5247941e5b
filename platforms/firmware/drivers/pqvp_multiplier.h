/* Jobs for the polynomial multipliers, to give to pqvp_start or pqvp_run. */
#ifndef PQVP_MULTIPLIER_H
#define PQVP_MULTIPLIER_H

#include "models/accelerators/services.h"
#include "models/crypto/layout.h"
#include "pqvp_accelerator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The handle's `design`. */
enum { PQVP_XNET = 1, PQVP_COPMA = 2, PQVP_SMALL = 3, PQVP_LFSR_I = 4, PQVP_LFSR_II = 5 };

/* Bus addresses. Fill the buffers with pqvp_store_small and pqvp_store_operand. */
typedef struct {
  uint32_t small;
  uint32_t large;
  uint32_t addend;  /* used only where pqvp_takes_addend */
  uint32_t product; /* not used with PQVP_KEEP */
} pqvp_operands;

enum {
  PQVP_ACCUMULATE = 1, /* add to the last result */
  PQVP_KEEP = 2        /* leave the result in the core, and write nothing */
};

pqvp_job pqvp_product_job(const pqvp_product_service* layout, const pqvp_ring* ring,
                          pqvp_operands at, uint32_t flags);

/* The three flags of the descriptor of one of pqvp's own designs; for any other, none. The
 * functions below go by it. */
const pqvp_product_service* pqvp_layout_of(const pqvp_accelerator* device);

bool pqvp_takes_addend(const pqvp_accelerator* device);

pqvp_job pqvp_multiply_job(const pqvp_accelerator* device, const pqvp_ring* ring, pqvp_operands at,
                           uint32_t flags);

/* Lays out a large operand or an addend, given x^0 first, in the core's order. */
void pqvp_store_operand(const pqvp_accelerator* device, const pqvp_ring* ring, uint8_t* bytes,
                        const uint16_t* large);

/* Turns the bytes that a job wrote into n coefficients, x^0 first, whatever the core's order. */
void pqvp_load_product(const pqvp_accelerator* device, const pqvp_ring* ring, uint16_t* product,
                       const uint8_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
