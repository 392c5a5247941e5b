/* A scheme's ring products on any of the multipliers. */
#ifndef PQVP_BACKENDS_PRODUCTS_H
#define PQVP_BACKENDS_PRODUCTS_H

#include "models/crypto/kem/kem.h"
#include "pqvp_accelerator.h"

/* Of the rings that SMALL and the LFSR units take. */
enum { PQVP_STAGED_MAX_N = 512 };

/* One job's operands and product, for a core whose layout is not the schemes'. */
typedef struct {
  _Alignas(16) uint8_t bits[PQVP_STAGED_MAX_N / 8];
  _Alignas(16) uint16_t large[PQVP_STAGED_MAX_N];
  _Alignas(16) uint16_t product[PQVP_STAGED_MAX_N];
} pqvp_stage;

/* The back end's own state. */
typedef struct {
  pqvp_accelerator* device;
  uint32_t longest_sum;
  union {
    _Alignas(16) uint16_t partial_sum[PQVP_RING_MAX_N];
    pqvp_stage stages[2];
  };
} pqvp_products;

/* `device` is open, and adds up at most `longest_sum` products, which no register tells. It and
 * `state` outlive the back end. */
pqvp_product_backend pqvp_products_on(pqvp_products* state, pqvp_accelerator* device,
                                      uint32_t longest_sum);

#endif
