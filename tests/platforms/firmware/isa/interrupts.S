/* The CLINT's two interrupts: masks, priority, wfi and vectors. */
#include "checks.inc"

#define TIMER_NOW sw zero, (s1); sw zero, 4(s1)
#define TIMER_NEVER li a0, -1; sw a0, 4(s1)

test:
  li s0, MSIP; li s1, MTIMECMP; li s2, MTIME; li s3, 1
  TIMER_NEVER; EXPECT_CSR(mip, 0)

  /* Pending, but masked by either of the two enables. */
  sw s3, (s0); EXPECT_CSR(mip, 0x8)
  HERE; csrsi mstatus, MIE; nop; csrci mstatus, MIE
  HERE; csrwi mie, 0x8; nop

  /* wfi ignores the global enable, and goes on without a trap. */
  HERE; wfi

  /* Either enable takes effect at once. */
  TRAPS_AT(SOFTWARE_INTERRUPT, 1b, csrsi mstatus, MIE; 1: nop)
  EXPECT(s9, 0)
  EXPECT_BITS(s10, MPIE | MIE, MPIE)
  csrw mie, zero; csrsi mstatus, MIE
  TRAPS_AT(SOFTWARE_INTERRUPT, 1b, csrwi mie, 0x8; 1: nop)

  /* So does mret's. */
  la a0, 1f; csrw mepc, a0
  TRAPS_AT(SOFTWARE_INTERRUPT, 1b, mret; nop; 1: nop)

  /* Software comes before the timer. */
  TIMER_NOW; EXPECT_CSR(mip, 0x88)
  li a0, 0x88; csrw mie, a0
  TRAPS_AT(SOFTWARE_INTERRUPT, 1b, csrsi mstatus, MIE; 1: nop)
  sw zero, (s0)
  TRAPS_AT(TIMER_INTERRUPT, 1b, csrsi mstatus, MIE; 1: nop)
  TIMER_NEVER; EXPECT_CSR(mip, 0)

  /* The timer wakes wfi, not early, and mepc is the instruction after it. */
  lw a1, (s2); li a0, 100000; add a1, a1, a0; sw a1, (s1); sw zero, 4(s1)
  TRAPS_AT(TIMER_INTERRUPT, 1b, csrsi mstatus, MIE; wfi; 1: nop)
  HERE; lw a0, (s2); bltu a0, a1, fail

  /* It also breaks into a loop that touches no device. */
  TIMER_NEVER; lw a1, (s2); li a0, 10000; add a1, a1, a0; sw a1, (s1); sw zero, 4(s1)
  TRAPS_AT(TIMER_INTERRUPT, 1b, csrsi mstatus, MIE; 1: j 1b)

  /* Vectored, an interrupt goes to its entry, and an exception to the first. */
  la a0, vectors + 1; csrw mtvec, a0
  TRAPS_AT(TIMER_INTERRUPT, 1b, li a2, 0; csrsi mstatus, MIE; 1: nop); EXPECT(a2, 12 - 7)
  sw s3, (s0)
  TRAPS_AT(SOFTWARE_INTERRUPT, 1b, li a2, 0; csrsi mstatus, MIE; 1: nop); EXPECT(a2, 12 - 3)
  li a2, 0; TRAPS(BREAKPOINT, ebreak); EXPECT(a2, 12)
  j pass

  .balign 256
vectors:
  .rept 12; addi a2, a2, 1; .endr
  j on_trap
