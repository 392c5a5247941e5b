/* A product, with the CPU reading STATUS until the job has ended. */
#include "product.h"

static pqvp_accelerator device;
static pqvp_product product;

int main(void) {
  const pqvp_io io = pqvp_polled_io(PQVP_ACC_BASE);
  require(pqvp_open(&device, &io));
  product_prepare(&product, &device);
  require(pqvp_run(&device, &product.job));
  return product_check(&product, &device) ? 0 : 1;
}
