/* How the firmware that pqvp ships calls the workload that runs it. */
#ifndef PQVP_HOST_CALL_H
#define PQVP_HOST_CALL_H

#include <stdint.h>

/* A semihosting operation, from 0x100 on. */
static inline uint32_t pqvp_host_call(uint32_t operation, uint32_t argument) {
  register uint32_t a0 __asm__("a0") = operation;
  register uint32_t a1 __asm__("a1") = argument;
  __asm__ volatile(
      ".option push\n.option norvc\n"
      "slli x0, x0, 0x1f\nebreak\nsrai x0, x0, 7\n"
      ".option pop"
      : "+r"(a0)
      : "r"(a1)
      : "memory");
  return a0;
}

#endif
