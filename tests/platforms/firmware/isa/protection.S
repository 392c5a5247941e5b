/* User mode and PMP, where the comparison with QEMU does not reach. */
#include "checks.inc"

#define MPRV 0x20000
#define USER_CALL 8
#define USER(...) li t0, MPP; csrc mstatus, t0; la t0, 97f; csrw mepc, t0; mret; 97: __VA_ARGS__
#define USER_TRAPS(cause, ...) TRAPS_AT(cause, 97b, USER(__VA_ARGS__))
#define USER_MAY(...) TRAPS_AT(USER_CALL, 96b, USER(__VA_ARGS__; 96: ecall))

test:
  /* With no entry, user mode can do nothing. */
  USER_TRAPS(FETCH_FAULT, nop)
  la a1, secret; srli a0, a1, 2
  csrw pmpaddr0, a0; li a2, -1; csrw pmpaddr1, a2; li a0, 0x1f10; csrw pmpcfg0, a0

  /* What machine mode has just reached, and the words on both sides, open nothing. */
  lw a0, (a1); sw a0, (a1); lw a0, (a1); sw a0, (a1)
  USER_TRAPS(LOAD_FAULT, lw a0, (a1)); SAME(s9, a1)
  TRAPS_AT(STORE_FAULT, 1b, USER(sw a0, -4(a1); sw a0, 4(a1); sw a0, -4(a1); 1: sb a0, 3(a1)))
  TRAPS_AT(LOAD_FAULT, 1b, USER(lw a0, 4(a1); lw a0, -4(a1); lw a0, 4(a1); 1: lb a0, (a1)))
  USER_TRAPS(LOAD_FAULT, lw a0, -2(a1)); SAME(s9, a1)

  /* Code that has run stops where it may not any more, even within an instruction. */
  jal routine
  la a2, routine + 4; srli a0, a2, 2; csrw pmpaddr0, a0
  TRAPS_AT(FETCH_FAULT, routine + 2, USER(li a0, 0; jal routine)); SAME(s9, a2); EXPECT(a0, 1)
  jal routine; EXPECT(a0, 3)

  /* A return to user mode clears MPRV, which QEMU 7.2 forgets. */
  li a0, MPRV; csrs mstatus, a0; USER_MAY(nop); EXPECT_BITS(s10, MPRV, 0)

  USER_TRAPS(ILLEGAL, .insn i 0x0f, 2, x0, a1, 1)
  li a0, 0x40; csrw 0x30a, a0
  USER_MAY(.insn i 0x0f, 2, x0, a1, 1)
  USER_TRAPS(ILLEGAL, .insn i 0x0f, 2, x0, a1, 0)

  /* User mode takes interrupts while MIE is clear. */
  li a0, MPIE; csrc mstatus, a0; csrsi mie, 8; li a0, MSIP; li a2, 1; sw a2, (a0)
  USER_TRAPS(SOFTWARE_INTERRUPT, nop); EXPECT_BITS(s10, MPP, 0)
  j pass

  .balign 4
routine:
  SHORT(c.addi a0, 1)
  addi a0, a0, 1
  SHORT(c.addi a0, 0)
  ret

  .data
  .balign 16
  .word 0
secret:
  .word 0, 0
