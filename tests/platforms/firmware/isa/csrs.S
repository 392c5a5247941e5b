/* Zicsr, and the machine's registers. */
#include "checks.inc"

test:
  EXPECT_CSR(misa, 0x40101105)
  EXPECT_CSR(mhartid, 0)
  csrr a0, mvendorid; csrr a0, marchid; csrr a0, mimpid; csrr a0, 0xf15; csrr a0, 0x310
  csrr a0, mstatus; EXPECT_BITS(a0, MIE, 0)

  /* Each form gives the old value. */
  li a1, 0xf0f0a5c3; csrw mscratch, a1
  li a1, 0x0ff00001; csrrs a0, mscratch, a1; EXPECT(a0, 0xf0f0a5c3)
  li a1, 0x800000c0; csrrc a0, mscratch, a1; EXPECT(a0, 0xfff0a5c3)
  csrrsi a0, mscratch, 0x1c; EXPECT(a0, 0x7ff0a503)
  csrrci a0, mscratch, 0x11; EXPECT(a0, 0x7ff0a51f)
  csrrwi a0, mscratch, 0x1f; EXPECT(a0, 0x7ff0a50e)
  li a0, 77; csrrw a0, mscratch, a0; EXPECT(a0, 0x1f)
  li a0, 2; csrrs a0, mscratch, a0; EXPECT(a0, 77)
  csrrc a0, mscratch, zero; EXPECT(a0, 79)
  csrrw zero, mscratch, zero; EXPECT_CSR(mscratch, 0)

  /* A write to a read-only CSR traps, even of nothing, and leaves rd. x0 and 0 are no writes. */
  li a0, 55; li a1, 0
  TRAPS(ILLEGAL, csrrw a0, cycle, zero)
  TRAPS(ILLEGAL, csrrwi a0, mvendorid, 0)
  TRAPS(ILLEGAL, csrrsi a0, instret, 1)
  TRAPS(ILLEGAL, csrrs a0, mhartid, a1)
  TRAPS(ILLEGAL, csrrc a0, mhartid, a1)
  EXPECT(a0, 55)
  csrrs a0, mhartid, zero; csrrc a0, mhartid, zero; csrrsi a0, mhartid, 0; csrrci a0, mhartid, 0

  /* What belongs to a mode or an extension that is not there. 0x744 is mnstatus. */
  li a0, 55
  .irp csr, 0x001, 0x003, 0x008, sstatus, stvec, sscratch, satp, medeleg, mideleg, 0x744, dcsr, dpc, 0x7c0, 0xfff
  TRAPS(ILLEGAL, csrr a0, \csr)
  TRAPS(ILLEGAL, csrwi \csr, 0)
  .endr
  EXPECT(a0, 55)

  /* No more than 16 PMP entries and no trigger, which software finds out by writing and reading back. */
  li a1, -1
  .irp csr, 0x3c0, 0x3ef, 0x3a4, 0x3af, tselect, tdata1, tdata2, mhpmcounter3, mhpmevent31
  HERE; csrw \csr, a1; EXPECT_CSR(\csr, 0)
  .endr
  MAY_TRAP(csrsi 0x7a5, 8)

  /* Only legal values stay. */
  csrw misa, zero; EXPECT_CSR(misa, 0x40101105)
  csrw mstatus, a1; EXPECT_CSR(mstatus, 0x220000 | MPP | MPIE | MIE)
  csrw mstatus, zero; EXPECT_CSR(mstatus, 0)
  li a0, 0x800; csrw mstatus, a0; EXPECT_CSR(mstatus, 0)
  li a0, 0x6262; csrw pmpcfg0, a0; EXPECT_CSR(pmpcfg0, 0)
  csrw mie, a1; EXPECT_CSR(mie, 0x888)
  csrw mie, zero
  csrr a2, mip; csrw mip, a1; csrr a0, mip; SAME(a0, a2)
  csrw mepc, a1; EXPECT_CSR(mepc, 0xfffffffe)
  csrw mtval, a1; EXPECT_CSR(mtval, -1)
  li a0, TIMER_INTERRUPT; csrw mcause, a0; EXPECT_CSR(mcause, TIMER_INTERRUPT)
  csrr a2, mtvec
  ori a0, a2, 1; csrw mtvec, a0; csrr a3, mtvec; SAME(a3, a0)
  ori a0, a2, 2; csrw mtvec, a0; csrr a3, mtvec; EXPECT_BITS(a3, 2, 0)
  csrw mtvec, a2
  j pass
