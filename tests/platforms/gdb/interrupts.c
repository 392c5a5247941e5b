/* Timer interrupts that fall into a loop, then a sleep. It prints what depends on their timing. */
#include <inttypes.h>
#include <stdio.h>

#include "pqvp.h"

enum { PERIOD = 20 };

volatile uint32_t ticks;
volatile uint32_t rounds;
volatile uint32_t trace;

void tick(void* context) {
  ++ticks;
  trace = trace * 31 + PQVP_CSR_READ(mcycle) + PQVP_CSR_READ(mepc);
  pqvp_set_alarm(pqvp_after(PERIOD), tick, context);
}

void work(void) {
  while (ticks < 8) ++rounds;
}

int main(void) {
  pqvp_set_alarm(pqvp_after(PERIOD), tick, NULL);
  pqvp_interrupts_restore(true);
  work();
  pqvp_set_alarm(PQVP_NEVER, NULL, NULL);
  pqvp_sleep(100 * PERIOD);
  printf("%" PRIu32 " rounds, trace %" PRIx32 "\n", rounds, trace);
  return 0;
}
