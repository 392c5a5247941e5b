/* With cpu.misaligned set to trap. A handler that emulates the access relies on all of this. */
#include "checks.inc"

test:
  la a1, bytes
  .irp offset, 1, 2, 3
  TRAPS(MISALIGNED_LOAD, lw a1, \offset(a1)); EXPECT_AT(s9, bytes + \offset)
  TRAPS(MISALIGNED_STORE, sw zero, \offset(a1)); EXPECT_AT(s9, bytes + \offset)
  .endr
  .irp offset, 1, 3
  TRAPS(MISALIGNED_LOAD, lh a1, \offset(a1)); EXPECT_AT(s9, bytes + \offset)
  TRAPS(MISALIGNED_LOAD, lhu zero, \offset(a1)); EXPECT_AT(s9, bytes + \offset)
  TRAPS(MISALIGNED_STORE, sh zero, \offset(a1)); EXPECT_AT(s9, bytes + \offset)
  .endr
  addi a2, a1, 2
  TRAPS(MISALIGNED_LOAD, SHORT(c.lw a0, (a2)))
  TRAPS(MISALIGNED_STORE, SHORT(c.sw a0, (a2)))

  /* Only the sum counts, and no byte has changed. */
  lw a0, -2(a2); EXPECT(a0, 0x44332211)
  lw a0, 2(a2); EXPECT(a0, 0x88776655)
  lh a0, (a2); EXPECT(a0, 0x4433)
  lbu a0, 1(a2); EXPECT(a0, 0x44)
  j pass

  .data
  .balign 4
bytes:
  .word 0x44332211, 0x88776655
