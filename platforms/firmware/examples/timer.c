/* Counts three timer interrupts, and sleeps between them. */
#include <stdio.h>

#include "pqvp.h"

enum { PERIOD = 100 * PQVP_TICKS_PER_US, ALARMS = 3 };

static volatile int alarms;
static uint64_t next_alarm;

static void on_alarm(void* context) {
  /* Counting from the last alarm, and not from now, keeps the handler's delay from adding up. */
  next_alarm += PERIOD;
  if (++alarms < ALARMS) pqvp_set_alarm(next_alarm, on_alarm, context);
}

int main(void) {
  next_alarm = pqvp_after(PERIOD);
  pqvp_set_alarm(next_alarm, on_alarm, NULL);

  for (int seen = 0; seen < ALARMS; ++seen) {
    /* With interrupts off, the alarm cannot come between the test and the sleep. */
    while (alarms == seen) {
      const bool were_on = pqvp_interrupts_off();
      if (alarms == seen) pqvp_wfi();
      pqvp_interrupts_restore(were_on);
    }
    printf("alarm %d\n", seen + 1);
  }
  return 0;
}
