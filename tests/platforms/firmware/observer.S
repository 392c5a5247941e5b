/* Calls `subject`, and prints all that two CPUs must agree on:
 *
 *   t CAUSE PC VALUE DIGEST   each trap, with a digest of the registers; the subject then goes on
 *   x NUMBER VALUE            each register, once the subject has returned or jumped to `finish`
 *   m ADDRESS DIGEST          each 256 bytes of code, data and stack
 */
#define UART 0x10000000
#define FINISHER 0x100000
#define FETCH_FAULT 1
#define ILLEGAL 2
#define BREAKPOINT 3

  .macro each_register instruction, first, base
  .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  .if \n >= \first
  \instruction x\n, 4 * \n(\base)
  .endif
  .endr
  .endm

  /* It costs the subject its mscratch. */
  .macro save_registers
  csrw mscratch, x1
  la x1, saved
  each_register sw, 2, x1
  csrr x2, mscratch
  sw x2, 4(x1)
  .endm

  .macro put byte
  li a0, \byte
  jal t6, put_byte
  .endm

  .macro show register
  mv a1, \register
  jal put_word
  .endm

  .text
  .globl _start, finish, on_trap
_start:
  la t0, on_trap
  csrw mtvec, t0
  csrw mepc, zero
  csrw mcause, zero
  csrw mtval, zero
  csrw mscratch, zero
  la x1, saved
  each_register lw, 2, x1
  la sp, stack_top
  call subject
finish:
  save_registers
  li s0, 1
1:
  put 'x'
  show s0
  la t0, saved
  slli t1, s0, 2
  add t0, t0, t1
  lw s1, (t0)
  show s1
  put '\n'
  addi s0, s0, 1
  li t0, 32
  bne s0, t0, 1b

  la s0, _start
2:
  put 'm'
  show s0
  mv a2, s0
  addi s0, s0, 256
  mv a3, s0
  jal digest
  show a1
  put '\n'
  la t0, _end
  bltu s0, t0, 2b

  li t0, FINISHER
  li t1, 0x5555
  sw t1, (t0)
  j .

  .balign 4
on_trap:
  save_registers
  csrr s0, mcause
  csrr s1, mepc
  csrr s2, mtval
  /* A jump into nothing links in ra. After any other trap, the next instruction follows. */
  lw s3, 4(x1)
  li t0, FETCH_FAULT
  beq s0, t0, 3f
  lhu s4, (s1)
  addi s3, s1, 2
  not t0, s4
  andi t0, t0, 3
  bnez t0, 1f
  lhu t0, (s3)
  slli t0, t0, 16
  or s4, s4, t0
  addi s3, s3, 2
1:
  /* A CPU may give 0 in place of an illegal instruction, or of a breakpoint's address. */
  li t0, ILLEGAL
  beq s0, t0, 2f
  mv s4, s1
  li t0, BREAKPOINT
  bne s0, t0, 3f
2:
  bne s2, s4, 3f
  li s2, 0
3:
  csrw mtval, s2
  csrw mepc, s3
  put 't'
  show s0
  show s1
  show s2
  la a2, saved
  addi a3, a2, 128
  jal digest
  show a1
  put '\n'
  la x1, saved
  each_register lw, 2, x1
  lw x1, 4(x1)
  mret

/* a1 = a digest of the words from a2 up to a3. A change of any one word changes it. */
digest:
  li a1, 0
  li t1, 0x9e3779b1
1:
  lw t0, (a2)
  add a1, a1, t0
  mul a1, a1, t1
  srli t0, a1, 15
  xor a1, a1, t0
  addi a2, a2, 4
  bne a2, a3, 1b
  ret

put_word:
  put ' '
  li t2, 8
1:
  srli a0, a1, 28
  slli a1, a1, 4
  li t0, 10
  bltu a0, t0, 2f
  addi a0, a0, 'a' - '0' - 10
2:
  addi a0, a0, '0'
  jal t6, put_byte
  addi t2, t2, -1
  bnez t2, 1b
  ret

put_byte:
  li t0, UART
1:
  lbu t1, 5(t0)
  andi t1, t1, 0x20
  beqz t1, 1b
  sb a0, (t0)
  jr t6

  /* QEMU is slow to store into a page that holds code. */
  .data
  .balign 4096
saved:
  .zero 128

  .bss
  .balign 16
  .zero 16384
stack_top:
