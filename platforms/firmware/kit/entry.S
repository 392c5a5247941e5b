/* The two ways into the firmware: reset and a trap. */

  /* The linker would otherwise address gp's value through gp, and shorten these functions without
   * telling the debugger. */
  .option norelax
  .cfi_sections .debug_frame

  .section .text.reset, "ax"
  .globl _start
  .type _start, @function
_start:
  .cfi_startproc
  .cfi_undefined ra
  csrw mie, zero
  la gp, __global_pointer$
  la sp, __stack
  la tp, __tls_base
  la t0, pqvp_trap_entry
  csrw mtvec, t0
  call pqvp_start_c
  .cfi_endproc
  .size _start, . - _start

/* A pqvp_trap: the registers that a C function may change, then pc, cause and value. After it
 * comes mstatus, which a trap inside the handler would change. */
#define FRAME 80
#define PC 64
#define STATUS 76

/* DWARF's column for a return address that is in no register. */
#define PC_COLUMN 64

  .macro for_each_saved instruction
  .set .Loffset, 0
  .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
  \instruction \register, .Loffset(sp)
  .ifc \instruction, sw
  .cfi_rel_offset \register, .Loffset
  .endif
  .set .Loffset, .Loffset + 4
  .endr
  .endm

  .section .text.pqvp_trap_entry, "ax"
  .balign 4
  .globl pqvp_trap_entry
  .type pqvp_trap_entry, @function
pqvp_trap_entry:
  /* The unwind rules let a debugger's backtrace go on into the code that was interrupted. */
  .cfi_startproc
  .cfi_signal_frame
  .cfi_return_column PC_COLUMN
  .cfi_undefined PC_COLUMN
  addi sp, sp, -FRAME
  .cfi_def_cfa_offset FRAME
  for_each_saved sw
  csrr t0, mepc
  csrr t1, mcause
  csrr t2, mtval
  sw t0, PC(sp)
  .cfi_rel_offset PC_COLUMN, PC
  sw t1, PC + 4(sp)
  sw t2, PC + 8(sp)
  csrr t0, mstatus
  sw t0, STATUS(sp)
  mv a0, sp
  call pqvp_handle_trap
  lw t0, STATUS(sp)
  csrw mstatus, t0
  lw t0, PC(sp)
  csrw mepc, t0
  for_each_saved lw
  addi sp, sp, FRAME
  .cfi_def_cfa_offset 0
  mret
  .cfi_endproc
  .size pqvp_trap_entry, . - pqvp_trap_entry
