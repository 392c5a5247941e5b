/* Two accelerators interrupt at once, with an alarm between them. */
#include <stdio.h>

#include "product.h"

static pqvp_accelerator devices[2];
static pqvp_product products[2];
static volatile int alarms;

static void on_alarm(void* context) {
  (void)context;
  ++alarms;
}

int main(void) {
  for (unsigned i = 0; i < 2; ++i) {
    const pqvp_io io = pqvp_interrupt_io(PQVP_ACC_BASE + 0x1000 * i, i == 0 ? PQVP_ACC_IRQ : 63);
    require(pqvp_open(&devices[i], &io));
    product_prepare(&products[i], &devices[i]);
  }
  for (unsigned round = 0; round < 4; ++round) {
    pqvp_set_alarm(pqvp_after(2), on_alarm, NULL);
    for (unsigned i = 0; i < 2; ++i) require(pqvp_start(&devices[i], &products[i].job));
    /* A level that stormed would never let this sleep end. */
    if (round >= 2) pqvp_sleep(100 * PQVP_TICKS_PER_US);
    for (unsigned i = 0; i < 2; ++i) require(pqvp_wait(&devices[(i + round) % 2]));
  }
  printf("%d alarms\n", alarms);
  return product_check(&products[0], &devices[0]) && product_check(&products[1], &devices[1]) ? 0
                                                                                              : 1;
}
