/* What a product costs the CPU, by mcycle, beside what it costs the accelerator. */
#include <inttypes.h>
#include <stdio.h>

#include "product.h"

static pqvp_product product;

static bool measure(const char* how, pqvp_io io) {
  pqvp_accelerator device;
  require(pqvp_open(&device, &io));
  product_prepare(&product, &device);

  const uint64_t start = pqvp_mcycle();
  const pqvp_status status = pqvp_run(&device, &product.job);
  const uint32_t cycles = (uint32_t)(pqvp_mcycle() - start);
  require(status);

  pqvp_cycles job;
  require(pqvp_read_cycles(&device, &job));
  printf("%s: %" PRIu32 " cycles of the CPU, %" PRIu32 " of the accelerator\n", how, cycles,
         job.busy);
  return product_check(&product, &device);
}

int main(void) {
  if (!measure("polled", pqvp_polled_io(PQVP_ACC_BASE))) return 1;
  return measure("by interrupt", pqvp_interrupt_io(PQVP_ACC_BASE, PQVP_ACC_IRQ)) ? 0 : 1;
}
