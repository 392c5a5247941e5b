/* Control and status registers, the global interrupt switch and the counters. */
#ifndef PQVP_CSR_H
#define PQVP_CSR_H

#include <stdbool.h>
#include <stdint.h>

/* PQVP_CSR_READ(mcause) */
#define PQVP_CSR_READ(csr)                                             \
  __extension__({                                                      \
    uint32_t csr_value;                                                \
    __asm__ volatile("csrr %0, " #csr : "=r"(csr_value) : : "memory"); \
    csr_value;                                                         \
  })
#define PQVP_CSR_WRITE(csr, value) __asm__ volatile("csrw " #csr ", %0" : : "rK"(value) : "memory")
#define PQVP_CSR_SET(csr, bits) __asm__ volatile("csrs " #csr ", %0" : : "rK"(bits) : "memory")
#define PQVP_CSR_CLEAR(csr, bits) __asm__ volatile("csrc " #csr ", %0" : : "rK"(bits) : "memory")

#define PQVP_MSTATUS_MIE (1U << 3)

/* Bits of mie and mip. */
#define PQVP_SOFTWARE_INTERRUPT (1U << 3)
#define PQVP_TIMER_INTERRUPT (1U << 7)
#define PQVP_EXTERNAL_INTERRUPT (1U << 11)

/* Begins a critical section. Gives whether interrupts were on, for pqvp_interrupts_restore. */
static inline bool pqvp_interrupts_off(void) {
  uint32_t before;
  __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(before) : "i"(PQVP_MSTATUS_MIE) : "memory");
  return (before & PQVP_MSTATUS_MIE) != 0;
}

static inline void pqvp_interrupts_restore(bool were_on) {
  if (were_on) PQVP_CSR_SET(mstatus, PQVP_MSTATUS_MIE);
}

/* Sleeps until an interrupt that mie enables is pending, even inside a critical section. */
static inline void pqvp_wfi(void) { __asm__ volatile("wfi" : : : "memory"); }

/* A 64-bit counter's halves are read apart, so a carry between the reads means another try. */
#define PQVP_READ_HALVES(read_high, read_low) \
  __extension__({                             \
    uint32_t high_half;                       \
    uint32_t low_half;                        \
    do {                                      \
      high_half = (read_high);                \
      low_half = (read_low);                  \
    } while (high_half != (read_high));       \
    (uint64_t)high_half << 32 | low_half;     \
  })

static inline uint64_t pqvp_mcycle(void) {
  return PQVP_READ_HALVES(PQVP_CSR_READ(mcycleh), PQVP_CSR_READ(mcycle));
}

static inline uint64_t pqvp_minstret(void) {
  return PQVP_READ_HALVES(PQVP_CSR_READ(minstreth), PQVP_CSR_READ(minstret));
}

#endif
