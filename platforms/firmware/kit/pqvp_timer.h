/* The CLINT's timer: the time, one alarm, and sleep. Times are in its ticks. */
#ifndef PQVP_TIMER_H
#define PQVP_TIMER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PQVP_TICKS_PER_US 10U
#define PQVP_NEVER UINT64_MAX

uint64_t pqvp_now(void);

/* The time `ticks` from now, or PQVP_NEVER if that is too far to count. */
uint64_t pqvp_after(uint64_t ticks);

/* Calls `handler` once, from the timer's interrupt, at time `when`. It replaces any earlier alarm,
 * and the handler may set the next. PQVP_NEVER cancels. */
void pqvp_set_alarm(uint64_t when, void (*handler)(void* context), void* context);

/* Sleeps until an interrupt is pending or the deadline has come. Call it with interrupts off, after
 * testing what you wait for: then no interrupt can slip in between the test and the sleep. */
void pqvp_idle_until(uint64_t deadline);

/* Sleeps for at least `ticks`. Handlers run meanwhile if interrupts are on. */
void pqvp_sleep(uint64_t ticks);

/* For the trap handler. Gives false if no alarm was set. */
bool pqvp_timer_serve(void);

#ifdef __cplusplus
}
#endif

#endif
