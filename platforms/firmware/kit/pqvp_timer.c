#include "pqvp_timer.h"

#include <stddef.h>

#include "pqvp_csr.h"
#include "pqvp_map.h"

#define MTIMECMP (PQVP_CLINT_BASE + 0x4000)
#define MTIME (PQVP_CLINT_BASE + 0xbff8)

static struct {
  uint64_t when;
  void (*handler)(void* context);
  void* context;
} alarm = {.when = PQVP_NEVER};

uint64_t pqvp_now(void) { return PQVP_READ_HALVES(pqvp_read32(MTIME + 4), pqvp_read32(MTIME)); }

uint64_t pqvp_after(uint64_t ticks) {
  const uint64_t now = pqvp_now();
  return ticks > PQVP_NEVER - now ? PQVP_NEVER : now + ticks;
}

/* Interrupts are off here, so the value between the two writes raises none. */
static void interrupt_at(uint64_t when) {
  if (when == PQVP_NEVER) {
    PQVP_CSR_CLEAR(mie, PQVP_TIMER_INTERRUPT);
    return;
  }
  pqvp_write32(MTIMECMP + 4, (uint32_t)(when >> 32));
  pqvp_write32(MTIMECMP, (uint32_t)when);
  PQVP_CSR_SET(mie, PQVP_TIMER_INTERRUPT);
}

void pqvp_set_alarm(uint64_t when, void (*handler)(void* context), void* context) {
  const bool were_on = pqvp_interrupts_off();
  alarm.when = handler != NULL ? when : PQVP_NEVER;
  alarm.handler = handler;
  alarm.context = context;
  interrupt_at(alarm.when);
  pqvp_interrupts_restore(were_on);
}

bool pqvp_timer_serve(void) {
  if (alarm.when == PQVP_NEVER) return false;
  /* mip may follow a new mtimecmp late, and so show a sleep's deadline that has passed. */
  if (pqvp_now() < alarm.when) return true;
  alarm.when = PQVP_NEVER;
  interrupt_at(PQVP_NEVER);
  alarm.handler(alarm.context);
  return true;
}

void pqvp_idle_until(uint64_t deadline) {
  const bool before_alarm = deadline < alarm.when;
  if (before_alarm) interrupt_at(deadline);
  pqvp_wfi();
  if (before_alarm) interrupt_at(alarm.when);
}

void pqvp_sleep(uint64_t ticks) {
  /* The tick under way does not count. */
  const uint64_t deadline = pqvp_after(ticks == PQVP_NEVER ? ticks : ticks + 1);
  while (pqvp_now() < deadline) {
    const bool were_on = pqvp_interrupts_off();
    pqvp_idle_until(deadline);
    pqvp_interrupts_restore(were_on);
  }
}
