#include "pqvp_multiplier.h"

#include "generated/pqvp_layouts.h"

const pqvp_product_service* pqvp_layout_of(const pqvp_accelerator* device) {
  const bool is_known = device->design < sizeof pqvp_layouts / sizeof *pqvp_layouts;
  return &pqvp_layouts[is_known ? device->design : 0];
}

pqvp_job pqvp_product_job(const pqvp_product_service* layout, const pqvp_ring* ring,
                          pqvp_operands at, uint32_t flags) {
  const uint32_t large_bytes = pqvp_large_bytes(ring);
  return (pqvp_job){.command = (uint32_t)ring->id << 8 | flags,
                    .in = {{at.small, pqvp_small_bytes(ring)},
                           {at.large, large_bytes},
                           {at.addend, layout->takes_addend ? large_bytes : 0}},
                    .out = {at.product, flags & PQVP_KEEP ? 0 : large_bytes}};
}

bool pqvp_takes_addend(const pqvp_accelerator* device) {
  return pqvp_layout_of(device)->takes_addend;
}

pqvp_job pqvp_multiply_job(const pqvp_accelerator* device, const pqvp_ring* ring, pqvp_operands at,
                           uint32_t flags) {
  return pqvp_product_job(pqvp_layout_of(device), ring, at, flags);
}

void pqvp_store_operand(const pqvp_accelerator* device, const pqvp_ring* ring, uint8_t* bytes,
                        const uint16_t* large) {
  pqvp_store_large(ring, bytes, large, pqvp_layout_of(device)->large_top_first);
}

void pqvp_load_product(const pqvp_accelerator* device, const pqvp_ring* ring, uint16_t* product,
                       const uint8_t* bytes) {
  pqvp_load_large(ring, product, bytes, pqvp_layout_of(device)->product_top_first);
}
