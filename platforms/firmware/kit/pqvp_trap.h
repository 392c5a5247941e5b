/* Traps. Handlers run on the program's stack, with interrupts off. */
#ifndef PQVP_TRAP_H
#define PQVP_TRAP_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the trap entry saved. A handler's changes to the registers and pc take effect on return. */
typedef struct {
  uint32_t ra, t[7], a[8];
  uint32_t pc, cause, value; /* mepc, mcause and mtval */
} pqvp_trap;

/* Gives whether it has dealt with the trap. To go on after an exception, it must move `pc`. */
typedef bool pqvp_trap_handler(pqvp_trap* trap);

/* For exceptions, and for interrupts other than the timer's and the PLIC's. A trap that is not
 * dealt with is printed, and ends the run with PQVP_EXIT_TRAP. NULL takes the handler away. */
void pqvp_on_trap(pqvp_trap_handler* handler);

#ifdef __cplusplus
}
#endif

#endif
