/* execute(in, out) runs the instruction in `slot` on the registers in[1..31], up to the next trap,
 * and leaves the registers in out[1..31]. Whatever the instruction jumps to is an ebreak. */

  .macro each_register instruction, base
  .irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \instruction x\n, 4 * \n(\base)
  .endr
  .endm

  /* gp is among the registers that change. */
  .option norelax
  .text
  .globl execute, slot
execute:
  mv t0, ra
  la x1, caller
  each_register sw, x1
  csrw mscratch, a1
  la t0, trapped
  csrw mtvec, t0
  la t0, slot
  csrw mepc, t0
  li t0, 3 << 11
  csrs mstatus, t0
  fence.i
  mv x1, a0
  each_register lw, x1
  lw x1, 4(x1)
  mret

  .balign 4
trapped:
  csrrw x1, mscratch, x1
  each_register sw, x1
  csrr x2, mscratch
  sw x2, 4(x1)
  la x1, caller
  each_register lw, x1
  jr t0

  /* The slot and the ebreaks have pages to themselves, which spares QEMU much translating. */
  .section .text.slot, "ax"
  .balign 4096
  .fill 2048, 2, 0x9002
slot:
  .fill 6144, 2, 0x9002

  .bss
  .balign 4
caller:
  .zero 128
