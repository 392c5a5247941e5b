/* What the A extension does beyond its arithmetic. */
#include "checks.inc"

test:
  la a1, word; li a2, 7
  sc.w a0, a2, (a1); EXPECT(a0, 1)
  lr.w a0, (a1); EXPECT(a0, 5)
  sc.w a0, a2, (a1); EXPECT(a0, 0)
  sc.w a0, zero, (a1); EXPECT(a0, 1)
  amoadd.w a0, a2, (a1); EXPECT(a0, 7)
  lw a0, (a1); EXPECT(a0, 14)

  /* An sc elsewhere fails, and ends the reservation. So does a trap. */
  addi a3, a1, 64
  lr.w a0, (a1); sc.w a0, a2, (a3); EXPECT(a0, 1)
  sc.w a0, a2, (a1); EXPECT(a0, 1)
  lr.w a0, (a1); TRAPS(ECALL, ecall); sc.w a0, a2, (a1); EXPECT(a0, 1)
  lw a0, (a1); EXPECT(a0, 14)

  addi a3, a1, 2
  TRAPS(MISALIGNED_LOAD, lr.w a0, (a3)); SAME(s9, a3)
  TRAPS(MISALIGNED_STORE, sc.w a0, a2, (a3))
  TRAPS(MISALIGNED_STORE, amoor.w a0, a2, (a3))
  li a3, MSIP
  TRAPS(LOAD_FAULT, lr.w a0, (a3))
  TRAPS(STORE_FAULT, amoswap.w a0, a2, (a3)); SAME(s9, a3)

  /* An AMO rewrites code as a store does. */
  la a3, 1f; li a2, 1 << 20; amoadd.w zero, a2, (a3); fence.i
1:
  li a0, 1; EXPECT(a0, 2)

  /* It needs the right to write. */
  srli a0, a1, 2; csrw pmpaddr0, a0; li a0, 0x91; csrw pmpcfg0, a0
  lr.w a0, (a1); EXPECT(a0, 14)
  TRAPS(STORE_FAULT, amoadd.w a0, a2, (a1))
  j pass

  .data
  .balign 4
word:
  .word 5
  .zero 64
