/* Each exception is precise, and says where and why. */
#include "checks.inc"

/* The specification allows 0 in mtval too. */
#define VALUE_OR_ZERO(register) HERE; beqz s9, . + 12; beq s9, register, . + 8; j fail
#define REFUSES(word) TRAPS(ILLEGAL, .4byte word); li a0, word; VALUE_OR_ZERO(a0)
#define REFUSES_SHORT(half) TRAPS(ILLEGAL, .2byte half; .2byte 0x4505); li a0, half; VALUE_OR_ZERO(a0)

test:
  TRAPS(ECALL, ecall); EXPECT(s9, 0)
  TRAPS(BREAKPOINT, ebreak); la a0, 98b; VALUE_OR_ZERO(a0)
  TRAPS(BREAKPOINT, SHORT(c.ebreak)); la a0, 98b; VALUE_OR_ZERO(a0)
  /* This one is at an address that 4 does not divide. */
  TRAPS(ECALL, ecall)
  SHORT(c.nop)

  REFUSES(0)
  REFUSES(0xffffffff)
  REFUSES(0xc0001073) /* unimp */
  REFUSES(0x02051513) /* slli by 32 */
  REFUSES(0x02055513) /* srli by 32 */
  REFUSES(0x42055513) /* srai by 32 */
  REFUSES(0x00053503) /* ld */
  REFUSES(0x00a5302f) /* amoadd.d */
  REFUSES(0x00052007) /* flw */
  REFUSES(0x10200073) /* sret */
  REFUSES(0x12000073) /* sfence.vma */
  REFUSES(0x7b200073) /* dret */
  REFUSES(0x302000f3) /* mret with an rd */
  REFUSES(0x00008073) /* ecall with an rs1 */
  REFUSES_SHORT(0x1502) /* c.slli by 32 */
  REFUSES_SHORT(0x8002) /* c.jr x0 */

  /* What comes before a fault has happened; the instruction itself and what follows have not. */
  li a0, 1; li a1, 2; li a2, HOLE
  TRAPS_AT(LOAD_FAULT, 1b, li a3, 3; 1: lw a0, 8(a2); li a1, 9)
  EXPECT(s9, HOLE + 8)
  EXPECT(a0, 1)
  EXPECT(a1, 2)
  EXPECT(a3, 3)
  TRAPS(LOAD_FAULT, lb zero, 1(a2)); EXPECT(s9, HOLE + 1)
  TRAPS(STORE_FAULT, sh a0, 6(a2)); EXPECT(s9, HOLE + 6)

  /* A jump into nothing itself succeeds. */
  HERE; la s8, 2f; jalr a0, 4(a2)
1:
  j fail
2:
  EXPECT_AT(a0, 1b)
  EXPECT_CSR(mcause, FETCH_FAULT)
  EXPECT_CSR(mepc, HOLE + 4)
  EXPECT(s9, HOLE + 4)

  /* A trap moves MIE to MPIE, and mret moves it back and sets MPIE. */
  csrsi mstatus, MIE
  TRAPS(ECALL, ecall); EXPECT_BITS(s10, MPP | MPIE | MIE, MPP | MPIE)
  la a0, 1f; csrw mepc, a0; mret
  FAIL
1:
  csrr a0, mstatus; EXPECT_BITS(a0, MPIE | MIE, MPIE | MIE)
  csrci mstatus, MIE
  TRAPS(ECALL, ecall); EXPECT_BITS(s10, MPP | MPIE | MIE, MPP)
  la a0, 1f; csrw mepc, a0; mret
  FAIL
1:
  csrr a0, mstatus; EXPECT_BITS(a0, MPIE | MIE, MPIE)
  j pass
