#pragma once

#include <cstdint>

namespace pqvp {

enum class Opcode : std::uint8_t {
  // clang-format off
  illegal,
  lui, auipc, jal, jalr,
  beq, bne, blt, bge, bltu, bgeu,
  lb, lh, lw, lbu, lhu,
  sb, sh, sw,
  addi, slti, sltiu, xori, ori, andi, slli, srli, srai,
  bclri, bexti, binvi, bseti, clz, ctz, cpop, sext_b, sext_h, orc_b, rori, rev8, brev8, zip, unzip,
  add, sub, sll, slt, sltu, xor_, srl, sra, or_, and_,
  sh1add, sh2add, sh3add, bclr, bext, binv, bset, min, minu, max, maxu,
  andn, orn, xnor, rol, ror, pack, packh,
  mul, mulh, mulhsu, mulhu,
  div, divu, rem, remu,
  fence, fence_i, cbo_inval, cbo_clean, cbo_flush, ecall, ebreak, mret, wfi,
  csrrw, csrrs, csrrc, csrrwi, csrrsi, csrrci,
  lr, sc, amoswap, amoadd, amoxor, amoand, amoor, amomin, amomax, amominu, amomaxu,
  // clang-format on
};

/// An instruction. A compressed one is the instruction that it stands for, and a register
/// field that it does not have is 0.
struct Instruction {
  Opcode opcode = Opcode::illegal;
  std::uint8_t rd = 0;
  std::uint8_t rs1 = 0;
  std::uint8_t rs2 = 0;
  /// Sign-extended. For a CSR instruction, the CSR's number.
  std::uint32_t immediate = 0;
  /// As fetched: 16 of them if it is compressed.
  std::uint32_t bits = 0;

  [[nodiscard]] std::uint32_t bytes() const { return (bits & 3U) == 3 ? 4 : 2; }
  [[nodiscard]] bool among(Opcode first, Opcode last) const {
    return first <= opcode && opcode <= last;
  }
  [[nodiscard]] bool loads() const { return among(Opcode::lb, Opcode::lhu); }
  [[nodiscard]] bool stores() const { return among(Opcode::sb, Opcode::sw); }
  [[nodiscard]] bool is_atomic() const { return among(Opcode::lr, Opcode::amomaxu); }
  /// Of a load or a store.
  [[nodiscard]] std::uint32_t bytes_moved() const {
    if (opcode == Opcode::lw || opcode == Opcode::sw) return 4;
    return opcode == Opcode::lh || opcode == Opcode::lhu || opcode == Opcode::sh ? 2 : 1;
  }
  /// A jump to itself.
  [[nodiscard]] bool spins() const { return opcode == Opcode::jal && immediate == 0; }
  [[nodiscard]] bool reads(std::uint8_t reg) const {
    return reg != 0 && (reg == rs1 || reg == rs2);
  }
};

/// `bits` holds 16 bits, or 32 if the lowest two are set.
Instruction decode(std::uint32_t bits);

}  // namespace pqvp
