/* Zicntr, and the machine's counters behind it. */
#include "checks.inc"

test:
  .irp csr, cycle, cycleh, instret, instreth, time, timeh
  HERE; csrrs zero, \csr, zero; csrrc zero, \csr, zero; csrrsi zero, \csr, 0; csrrci zero, \csr, 0
  .endr

  /* instret counts each instruction once: in a loop, compressed, or slow. */
  csrr a0, minstret; csrr a1, instret; sub a1, a1, a0; EXPECT(a1, 1)
  li a2, 10
  csrr a0, instret
1:
  div a3, a0, a2; SHORT(c.addi a2, -1); bnez a2, 1b
  csrr a1, instret; sub a1, a1, a0; EXPECT(a1, 31)
  SHORT(c.nop)

  /* An instruction that traps does not retire, and nor do those after it. */
  csrr a4, mtvec; la a2, 1f; csrw mtvec, a2
  csrr a0, instret; ecall; nop; nop
  .balign 4
1:
  csrr a1, instret; sub a1, a1, a0; EXPECT(a1, 1)
  la a2, 1f; csrw mtvec, a2; li a2, HOLE
  csrr a0, instret; nop; lw a2, (a2); nop; nop
  .balign 4
1:
  csrr a1, instret; sub a1, a1, a0; EXPECT(a1, 2)
  csrw mtvec, a4

  /* A write, to either half, takes the place of that instruction's own count. */
  csrwi minstret, 9; csrr a0, minstret; EXPECT(a0, 9)
  li a2, -2; li a3, 6
  csrw minstret, a2; csrw minstreth, a3; csrr a0, minstret; csrr a1, minstreth; csrr a2, minstreth
  EXPECT(a0, -2)
  EXPECT(a1, 6)
  EXPECT(a2, 7)
  li a2, -1; csrw minstret, a2; csrw minstreth, a2; nop; csrr a0, instret; csrr a1, instreth
  EXPECT(a0, 0)
  EXPECT(a1, 0)

  /* mcycle carries into its upper half. */
  li a2, -8; csrwi mcycleh, 3; csrw mcycle, a2
  .rept 10; nop; .endr
  EXPECT_CSR(cycleh, 4)
  csrr a0, cycle; sltiu a0, a0, 100; EXPECT(a0, 1)

  /* mcountinhibit stops each counter by itself. */
  csrwi mcountinhibit, 1
  csrr a0, mcycle; csrr a2, minstret; csrr a1, mcycle; csrr a3, minstret
  SAME(a0, a1)
  sub a3, a3, a2; EXPECT(a3, 2)
  csrwi mcountinhibit, 4
  csrr a0, mcycle; csrr a2, minstret; csrr a1, mcycle; csrr a3, minstret
  SAME(a2, a3)
  sltu a0, a0, a1; EXPECT(a0, 1)
  csrwi mcountinhibit, 0

  /* time is the CLINT's mtime. */
  li a2, MTIME; li a0, 5; sw a0, 4(a2); EXPECT_CSR(timeh, 5)
  li a0, 1000
1:
  addi a0, a0, -1; bnez a0, 1b
  csrr a0, time; lw a1, (a2); csrr a3, time
  HERE; beqz a0, fail; bltu a1, a0, fail; bltu a3, a1, fail
  j pass
