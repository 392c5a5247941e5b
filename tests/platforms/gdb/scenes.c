/* Situations for a debugger to find. The debugger picks one by setting `scene`. */
#include <stdint.h>
#include <stdio.h>

#include "pqvp.h"

#define UART_IER (*(volatile uint8_t*)0x10000001)
#define PLIC_PRIORITY ((volatile uint32_t*)0x0C000000)
#define PLIC_ENABLE (*(volatile uint32_t*)0x0C002000)
#define PLIC_CLAIM (*(volatile uint32_t*)0x0C200004)

enum { UART_SOURCE = 10 };

void (*volatile scene)(void);
volatile int released;

void ready(void) {}

void sleep_for_ever(void) {
  puts("waiting");
  while (!released) pqvp_wfi();
}

void sleep_for_a_day(void) {
  puts("waiting");
  pqvp_sleep(UINT64_C(86400000000) * PQVP_TICKS_PER_US);
}

void count_for_ever(void) {
  puts("waiting");
  for (volatile uint32_t count = 0; !released;) ++count;
}

void leave_an_interrupt_pending(void) {
  pqvp_interrupts_off();
  PLIC_PRIORITY[UART_SOURCE] = 1;
  PLIC_ENABLE = 1U << UART_SOURCE;
  UART_IER = 2;
  ready();
  printf("claimed %u\n", (unsigned)PLIC_CLAIM);
}

void break_twice(void) {
  __asm__ volatile("c.ebreak");
  __asm__ volatile(".option push; .option norvc; ebreak; .option pop");
  puts("went on");
}

/* An ecall whose handler only returns to the next instruction. */
void trap_and_return(void) {
  __asm__ volatile(
      "la t0, skipping_handler; csrw mtvec, t0\n"
      "call_site: ecall\n"
      "after_call: j 1f\n"
      ".balign 4\n"
      "skipping_handler: csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; mret\n"
      "1:"
      :
      :
      : "t0");
}

void fault_in_the_handler(void) {
  __asm__ volatile(
      "la t0, bad_handler; csrw mtvec, t0; ecall\n"
      ".balign 4\n"
      "bad_handler: unimp"
      :
      :
      : "t0");
}

void (*const scenes[])(void) = {
    sleep_for_ever, sleep_for_a_day, count_for_ever,      leave_an_interrupt_pending,
    break_twice,    trap_and_return, fault_in_the_handler};
volatile int first_scene;

int main(void) {
  /* Naming them all keeps the linker from dropping any. */
  if (scene == NULL) scene = scenes[first_scene];
  scene();
  return 0;
}
