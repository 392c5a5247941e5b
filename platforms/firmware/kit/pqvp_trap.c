#include "pqvp_trap.h"

#include <stddef.h>

#include "pqvp_plic.h"
#include "pqvp_start.h"
#include "pqvp_timer.h"
#include "pqvp_uart.h"

#define INTERRUPT 0x80000000U
#define TIMER_CAUSE (INTERRUPT | 7)
#define EXTERNAL_CAUSE (INTERRUPT | 11)

static pqvp_trap_handler* own_handler;

void pqvp_on_trap(pqvp_trap_handler* handler) { own_handler = handler; }

static const char* name_of(uint32_t cause) {
  static const char* const exceptions[] = {
      "misaligned fetch", "fetch access fault", "illegal instruction",
      "breakpoint",       "misaligned load",    "load access fault",
      "misaligned store", "store access fault", [11] = "ecall"};
  if (cause & INTERRUPT) return "interrupt with no handler";
  const bool known = cause < sizeof exceptions / sizeof exceptions[0] && exceptions[cause];
  return known ? exceptions[cause] : "unknown exception";
}

static void give_up(const pqvp_trap* trap) {
  pqvp_uart_print("trap: ");
  pqvp_uart_print(name_of(trap->cause));
  pqvp_uart_print(", mcause ");
  pqvp_uart_print_hex(trap->cause);
  pqvp_uart_print(", pc ");
  pqvp_uart_print_hex(trap->pc);
  pqvp_uart_print(", mtval ");
  pqvp_uart_print_hex(trap->value);
  pqvp_uart_put('\n');
  pqvp_exit(PQVP_EXIT_TRAP);
}

/* pqvp_trap_entry comes here. */
void pqvp_handle_trap(pqvp_trap* trap) {
  if (trap->cause == EXTERNAL_CAUSE && pqvp_plic_serve()) return;
  if (trap->cause == TIMER_CAUSE && pqvp_timer_serve()) return;
  if (own_handler == NULL || !own_handler(trap)) give_up(trap);
}
