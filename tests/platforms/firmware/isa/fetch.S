/* Jumps, code at every alignment, and code that is rewritten. */
#include "checks.inc"

test:
  /* Bit 0 of a target is dropped, after the sum. The link may be the base. */
  la a0, 2f; jalr a1, 1(a0)
1:
  FAIL
2:
  EXPECT_AT(a1, 1b)
  la a0, 2f + 5; jalr a0, -5(a0)
1:
  FAIL
2:
  EXPECT_AT(a0, 1b)

  /* C cannot be turned off, so no target is misaligned. */
  la a0, 2f; jr a0
  SHORT(.balign 4)
  SHORT(c.ebreak)
2:
  auipc a1, 0; EXPECT_AT(a1, 2b)
  EXPECT_BITS(a1, 3, 2)
  SHORT(c.jal 2f)
1:
  FAIL
2:
  EXPECT_AT(ra, 1b)
  la ra, 2f; SHORT(c.jalr ra)
1:
  FAIL
2:
  EXPECT_AT(ra, 1b)

  /* An instruction across a page boundary, and the longest branches. */
  la a0, 1f; EXPECT_BITS(a0, 4095, 4094)
  li a0, 0; j 1f
  SHORT(.balign 4096)
  .skip 4094
1:
  addi a0, a0, 0x123; EXPECT(a0, 0x123)
  beq zero, zero, 2f
1:
  j 3f
  .skip 4084
2:
  nop; nop; beq zero, zero, 1b
  FAIL
3:

  /* The very next instruction, rewritten a half at a time. */
  la a1, 1f; lhu a2, add_seven; lhu a3, add_seven + 2; li a0, 0
  sh a2, (a1); sh a3, 2(a1); fence.i
1:
  ebreak
  EXPECT(a0, 7)

  /* Code in the data, which has run many times before it changes. */
  li a0, 0; li a4, 100
1:
  call in_data; addi a4, a4, -1; bnez a4, 1b
  EXPECT(a0, 100)
  lw a2, add_seven; sw a2, in_data, a1; fence.i
  call in_data; EXPECT(a0, 107)

  /* One instruction becomes two compressed ones. */
  lw a2, add_two_and_three; sw a2, in_data, a1; fence.i
  call in_data; EXPECT(a0, 112)
  j pass

  .data
  .balign 4
in_data:
  addi a0, a0, 1
  ret
add_seven:
  addi a0, a0, 7
add_two_and_three:
  SHORT(c.addi a0, 2; c.addi a0, 3)
