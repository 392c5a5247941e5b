/* The frame of a directed test, which goes from `test` to `pass`. The run ends through
 * `tohost`, with the number of the line that failed as its exit code, or with 0.
 *
 * The frame owns s8 to s11, t5 and t6. After a trap, s9 holds mtval and s10 the handler's mstatus.
 * Instructions are compressed only where a test asks for that. */
#define FETCH_FAULT 1
#define ILLEGAL 2
#define BREAKPOINT 3
#define MISALIGNED_LOAD 4
#define LOAD_FAULT 5
#define MISALIGNED_STORE 6
#define STORE_FAULT 7
#define ECALL 11
#define SOFTWARE_INTERRUPT 0x80000003
#define TIMER_INTERRUPT 0x80000007

#define MIE 0x8
#define MPIE 0x80
#define MPP 0x1800

#define MSIP 0x02000000
#define MTIMECMP 0x02004000
#define MTIME 0x0200bff8
#define HOLE 0x90000000

#define HERE li s11, __LINE__
#define FAIL HERE; j fail
#define SAME(a, b) HERE; beq a, b, . + 8; j fail
#define EXPECT(register, value) li t6, value; SAME(register, t6)
#define EXPECT_AT(register, label) la t6, label; SAME(register, t6)
#define EXPECT_CSR(csr, value) csrr t5, csr; EXPECT(t5, value)
#define EXPECT_BITS(register, mask, value) li t5, mask; and t5, t5, register; EXPECT(t5, value)
#define SHORT(...) .option rvc; __VA_ARGS__; .option norvc

/* The code must trap, and then goes on after this. Any other trap fails at the last line checked. */
#define TRAPS_AT(cause, pc, ...) \
  HERE; la s8, 99f; 98: __VA_ARGS__; j fail; 99: EXPECT_CSR(mcause, cause); \
  csrr t5, mepc; EXPECT_AT(t5, pc)
#define TRAPS(cause, ...) TRAPS_AT(cause, 98b, __VA_ARGS__)
#define MAY_TRAP(...) HERE; la s8, 99f; __VA_ARGS__; 99: li s8, 0

  .option norvc
  .text
  .globl _start
_start:
  li s8, 0
  li s11, 1
  la t0, on_trap
  csrw mtvec, t0
  j test

  .balign 4
on_trap:
  beqz s8, fail
  csrr s9, mtval
  csrr s10, mstatus
  mv t6, s8
  li s8, 0
  jr t6

pass:
  li s11, 0
fail:
  slli s11, s11, 1
  ori s11, s11, 1
  la t6, tohost
1:
  sw s11, (t6)
  sw zero, 4(t6)
  j 1b

  .data
  .balign 64
  .globl tohost, fromhost
  .size tohost, 8
  .size fromhost, 8
tohost:
  .dword 0
fromhost:
  .dword 0

  .text
