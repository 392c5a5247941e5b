/* A scheme's ring products on a device that offers the service `product`. */
#ifndef PQVP_BACKENDS_PRODUCTS_H
#define PQVP_BACKENDS_PRODUCTS_H

#include "models/accelerators/services.h"
#include "models/crypto/kem/kem.h"
#include "pqvp_accelerator.h"

/* Of the rings whose operands are laid out while a job runs. */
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
  const pqvp_product_service* offer;
  uint32_t longest_sum;
  union {
    _Alignas(16) uint16_t partial_sum[PQVP_RING_MAX_N];
    pqvp_stage stages[2];
    struct {
      _Alignas(16) uint8_t small[PQVP_RING_MAX_N];
      _Alignas(16) uint8_t large[2 * PQVP_RING_MAX_N];
      _Alignas(16) uint8_t sum[2 * PQVP_RING_MAX_N];
      _Alignas(16) uint16_t product[PQVP_RING_MAX_N];
    } plain;
  };
} pqvp_products;

void pqvp_add_product(const pqvp_ring* ring, uint16_t* sum, const uint16_t* term);

/* For products in `ring`. `device` is open. All four outlive the back end. */
pqvp_product_backend pqvp_products_on(pqvp_products* state, pqvp_accelerator* device,
                                      const pqvp_product_service* offer, const pqvp_ring* ring);

#endif
