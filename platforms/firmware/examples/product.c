#include "product.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models/crypto/schoolbook.h"

void require(pqvp_status status) {
  if (status == PQVP_OK) return;
  printf("failed: %s\n", pqvp_status_text(status));
  exit(EXIT_FAILURE);
}

static const char* name_of(const pqvp_accelerator* device) {
  static const char* const names[] = {[PQVP_XNET] = "x-net",
                                      [PQVP_COPMA] = "COPMA",
                                      [PQVP_SMALL] = "SMALL",
                                      [PQVP_LFSR_I] = "LFSR I",
                                      [PQVP_LFSR_II] = "LFSR II"};
  const bool has_name = device->design >= PQVP_XNET && device->design <= PQVP_LFSR_II;
  return has_name ? names[device->design] : "the accelerator";
}

static void choose_ring(pqvp_product* product, const pqvp_accelerator* device,
                        const pqvp_ring* ring) {
  const pqvp_operands at = {.small = pqvp_bus_address(product->dma.small),
                            .large = pqvp_bus_address(product->dma.large),
                            .addend = pqvp_bus_address(product->dma.addend),
                            .product = pqvp_bus_address(product->dma.result)};
  product->ring = ring;
  product->job = pqvp_multiply_job(device, ring, at, 0);
}

/* No register names a core's rings. So this tries jobs on zeros, the design's usual ring first. */
static void find_ring(pqvp_product* product, pqvp_accelerator* device) {
  memset(&product->dma, 0, sizeof product->dma);
  choose_ring(product, device, pqvp_ring_by_name(pqvp_takes_addend(device) ? "brlwe256" : "saber"));
  pqvp_status status = pqvp_run(device, &product->job);
  for (size_t i = 0; status == PQVP_ERROR_COMMAND && i < pqvp_ring_count(); ++i) {
    choose_ring(product, device, pqvp_ring_at(i));
    status = pqvp_run(device, &product->job);
  }
  require(status);
}

/* A number below `limit`, from a fixed sequence. It is for examples, not for secrets. */
static int draw(int limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (int)((state >> 16) * (uint32_t)limit >> 16);
}

void product_prepare(pqvp_product* product, pqvp_accelerator* device) {
  const char* name = name_of(device);
  find_ring(product, device);
  const pqvp_ring* ring = product->ring;
  printf("%s multiplies in %s: n = %u, q = %u\n", name, ring->name, ring->n, ring->q);

  for (size_t i = 0; i < ring->n; ++i) {
    product->small[i] = (int8_t)(ring->small_min + draw(ring->small_max - ring->small_min + 1));
    product->large[i] = (uint16_t)draw(ring->q);
    product->addend[i] = pqvp_takes_addend(device) ? (uint16_t)draw(ring->q) : 0;
  }
  pqvp_store_small(ring, product->dma.small, product->small);
  pqvp_store_operand(device, ring, product->dma.large, product->large);
  pqvp_store_operand(device, ring, product->dma.addend, product->addend);
}

bool product_check(const pqvp_product* product, const pqvp_accelerator* device) {
  const pqvp_ring* ring = product->ring;
  uint16_t got[PQVP_RING_MAX_N];
  uint16_t expected[PQVP_RING_MAX_N];
  pqvp_load_product(device, ring, got, product->dma.result);
  memcpy(expected, product->addend, sizeof expected);
  pqvp_ring_schoolbook(ring, expected, product->small, product->large, true);

  for (unsigned i = 0; i < ring->n; ++i) {
    if (got[i] == expected[i]) continue;
    printf("coefficient %u is %u, but should be %u\n", i, got[i], expected[i]);
    return false;
  }
  printf("%u + %u x + %u x^2 + ... equals the schoolbook product\n", got[0], got[1], got[2]);
  return true;
}
