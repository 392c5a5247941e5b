/* A product, with the CPU asleep until the accelerator interrupts. */
#include "product.h"

enum { PATIENCE = 10000 * PQVP_TICKS_PER_US };

static pqvp_accelerator device;
static pqvp_product product;

int main(void) {
  const pqvp_io io = pqvp_interrupt_io(PQVP_ACC_BASE, PQVP_ACC_IRQ);
  require(pqvp_open(&device, &io));
  product_prepare(&product, &device);

  require(pqvp_start(&device, &product.job));
  /* The CPU is free here for any work that leaves product.dma alone. */
  require(pqvp_wait_at_most(&device, PATIENCE));

  return product_check(&product, &device) ? 0 : 1;
}
