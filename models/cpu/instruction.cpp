#include "models/cpu/instruction.hpp"

#include <array>

namespace pqvp {
namespace {

using enum Opcode;
using ByFunction = std::array<Opcode, 8>;

constexpr unsigned ra = 1;
constexpr unsigned sp = 2;

/// The bits of one instruction, from which its fields are cut.
class Bits {
 public:
  explicit Bits(std::uint32_t bits) : bits_(bits) {}

  /// Bits `high` down to `low`, moved so that `low` lands at `to`.
  [[nodiscard]] std::uint32_t operator()(unsigned high, unsigned low, unsigned to = 0) const {
    return (bits_ >> low & ((2U << (high - low)) - 1)) << to;
  }
  /// Bit `from`, copied into bit `to` and all above it.
  [[nodiscard]] std::uint32_t sign(unsigned from, unsigned to) const {
    return (0U - (*this)(from, from)) << to;
  }

 private:
  std::uint32_t bits_;
};

Instruction make(Opcode opcode, unsigned rd = 0, unsigned rs1 = 0, unsigned rs2 = 0,
                 std::uint32_t immediate = 0) {
  if (opcode == illegal) return {};
  const auto reg = [](unsigned number) { return static_cast<std::uint8_t>(number); };
  return {opcode, reg(rd), reg(rs1), reg(rs2), immediate};
}

Opcode legal_if(bool condition, Opcode opcode) { return condition ? opcode : illegal; }

Opcode with_register(unsigned funct7, unsigned funct3) {
  switch (funct7) {
    case 0x00:
      return ByFunction{add, sll, slt, sltu, xor_, srl, or_, and_}[funct3];
    case 0x01:
      return ByFunction{mul, mulh, mulhsu, mulhu, div, divu, rem, remu}[funct3];
    case 0x04:
      return funct3 == 4 ? pack : legal_if(funct3 == 7, packh);
    case 0x05:
      return ByFunction{illegal, illegal, illegal, illegal, min, minu, max, maxu}[funct3];
    case 0x10:
      return ByFunction{illegal, illegal, sh1add, illegal, sh2add, illegal, sh3add}[funct3];
    case 0x14:
      return legal_if(funct3 == 1, bset);
    case 0x20:
      return ByFunction{sub, illegal, illegal, illegal, xnor, sra, orn, andn}[funct3];
    case 0x24:
      return funct3 == 1 ? bclr : legal_if(funct3 == 5, bext);
    case 0x30:
      return funct3 == 1 ? rol : legal_if(funct3 == 5, ror);
    case 0x34:
      return legal_if(funct3 == 1, binv);
    default:
      return illegal;
  }
}

/// Among the shifts, `low` is either the distance or a part of the opcode.
Opcode with_immediate(unsigned funct7, unsigned low, unsigned funct3) {
  const Opcode opcode = ByFunction{addi, slli, slti, sltiu, xori, srli, ori, andi}[funct3];
  if (opcode != slli && opcode != srli) return opcode;
  const bool left = opcode == slli;
  switch (funct7) {
    case 0x00:
      return opcode;
    case 0x04:
      return legal_if(low == 15, left ? zip : unzip);
    case 0x14:
      return left ? bseti : legal_if(low == 7, orc_b);
    case 0x20:
      return legal_if(!left, srai);
    case 0x24:
      return left ? bclri : bexti;
    case 0x30:
      if (!left) return rori;
      return legal_if(low < 8, ByFunction{clz, ctz, cpop, illegal, sext_b, sext_h}[low % 8]);
    case 0x34:
      return left ? binvi : low == 7 ? brev8 : legal_if(low == 24, rev8);
    default:
      return illegal;
  }
}

Opcode atomic(unsigned funct5, unsigned rs2) {
  if (funct5 < 4) return ByFunction{amoadd, amoswap, legal_if(rs2 == 0, lr), sc}[funct5];
  constexpr ByFunction others{amoadd, amoxor, amoor, amoand, amomin, amomax, amominu, amomaxu};
  return legal_if(funct5 % 4 == 0, others[funct5 / 4]);
}

Instruction system(Bits b) {
  const Opcode csr =
      ByFunction{illegal, csrrw, csrrs, csrrc, illegal, csrrwi, csrrsi, csrrci}[b(14, 12)];
  if (csr != illegal) return make(csr, b(11, 7), csr >= csrrwi ? 0 : b(19, 15), 0, b(31, 20));
  switch (b(31, 7, 7)) {
    case 0x0000'0000:
      return make(ecall);
    case 0x0010'0000:
      return make(ebreak);
    case 0x3020'0000:
      return make(mret);
    case 0x1050'0000:
      return make(wfi);
    default:
      return {};
  }
}

Instruction full(Bits b) {
  const unsigned rd = b(11, 7);
  const unsigned rs1 = b(19, 15);
  const unsigned rs2 = b(24, 20);
  const unsigned funct3 = b(14, 12);
  const std::uint32_t i_type = b.sign(31, 11) | b(30, 20);
  switch (b(6, 0)) {
    case 0x37:
      return make(lui, rd, 0, 0, b(31, 12, 12));
    case 0x17:
      return make(auipc, rd, 0, 0, b(31, 12, 12));
    case 0x6F:
      return make(jal, rd, 0, 0, b.sign(31, 20) | b(19, 12, 12) | b(20, 20, 11) | b(30, 21, 1));
    case 0x67:
      return make(legal_if(funct3 == 0, jalr), rd, rs1, 0, i_type);
    case 0x63:
      return make(ByFunction{beq, bne, illegal, illegal, blt, bge, bltu, bgeu}[funct3], 0, rs1, rs2,
                  b.sign(31, 12) | b(7, 7, 11) | b(30, 25, 5) | b(11, 8, 1));
    case 0x03:
      return make(ByFunction{lb, lh, lw, illegal, lbu, lhu}[funct3], rd, rs1, 0, i_type);
    case 0x23:
      return make(ByFunction{sb, sh, sw}[funct3], 0, rs1, rs2, (i_type & ~31U) | rd);
    case 0x13:
      return make(with_immediate(b(31, 25), rs2, funct3), rd, rs1, 0, i_type);
    case 0x33:
      return make(with_register(b(31, 25), funct3), rd, rs1, rs2);
    case 0x2F:
      return make(legal_if(funct3 == 2, atomic(b(31, 27), rs2)), rd, rs1, rs2);
    case 0x0F:
      if (funct3 != 2) return make(ByFunction{fence, fence_i}[funct3]);
      return make(
          legal_if(rd == 0 && i_type < 8, ByFunction{cbo_inval, cbo_clean, cbo_flush}[i_type % 8]),
          0, rs1);
    case 0x73:
      return system(b);
    default:
      return {};
  }
}

/// The three-bit register fields name x8 to x15.
unsigned common_register(Bits b, unsigned low) { return 8 + b(low + 2, low); }

std::uint32_t six_bits(Bits b) { return b.sign(12, 5) | b(6, 2); }

Instruction quadrant_0(Bits b) {
  const unsigned data = common_register(b, 2);
  const unsigned base = common_register(b, 7);
  const std::uint32_t offset = b(5, 5, 6) | b(12, 10, 3) | b(6, 6, 2);
  const std::uint32_t from_sp = b(10, 7, 6) | b(12, 11, 4) | b(5, 5, 3) | b(6, 6, 2);
  switch (b(15, 13)) {
    case 0:
      return make(legal_if(from_sp != 0, addi), data, sp, 0, from_sp);
    case 2:
      return make(lw, data, base, 0, offset);
    case 6:
      return make(sw, 0, base, data, offset);
    default:
      return {};
  }
}

Instruction compressed_arithmetic(Bits b) {
  const unsigned rd = common_register(b, 7);
  const unsigned kind = b(11, 10);
  if (kind == 2) return make(andi, rd, rd, 0, six_bits(b));
  if (b(12, 12) != 0) return {};
  if (kind < 2) return make(kind == 0 ? srli : srai, rd, rd, 0, b(6, 2));
  return make(ByFunction{sub, xor_, or_, and_}[b(6, 5)], rd, rd, common_register(b, 2));
}

Instruction quadrant_1(Bits b) {
  const unsigned rd = b(11, 7);
  const unsigned funct3 = b(15, 13);
  switch (funct3) {
    case 0:
      return make(addi, rd, rd, 0, six_bits(b));
    case 2:
      return make(addi, rd, 0, 0, six_bits(b));
    case 3:
      if (six_bits(b) == 0) return {};
      if (rd != sp) return make(lui, rd, 0, 0, six_bits(b) << 12U);
      return make(addi, sp, sp, 0,
                  b.sign(12, 9) | b(4, 3, 7) | b(5, 5, 6) | b(2, 2, 5) | b(6, 6, 4));
    case 4:
      return compressed_arithmetic(b);
    case 1:
    case 5:
      return make(jal, funct3 == 1 ? ra : 0, 0, 0,
                  b.sign(12, 11) | b(8, 8, 10) | b(10, 9, 8) | b(6, 6, 7) | b(7, 7, 6) |
                      b(2, 2, 5) | b(11, 11, 4) | b(5, 3, 1));
    default:
      return make(funct3 == 6 ? beq : bne, 0, common_register(b, 7), 0,
                  b.sign(12, 8) | b(6, 5, 6) | b(2, 2, 5) | b(11, 10, 3) | b(4, 3, 1));
  }
}

Instruction quadrant_2(Bits b) {
  const unsigned rd = b(11, 7);
  const unsigned rs2 = b(6, 2);
  const bool bit_12 = b(12, 12) != 0;
  switch (b(15, 13)) {
    case 0:
      return make(legal_if(!bit_12, slli), rd, rd, 0, b(6, 2));
    case 2:
      return make(legal_if(rd != 0, lw), rd, sp, 0, b(3, 2, 6) | b(12, 12, 5) | b(6, 4, 2));
    case 4:
      if (rs2 != 0) return make(add, rd, bit_12 ? rd : 0, rs2);
      return rd != 0 ? make(jalr, bit_12 ? ra : 0, rd) : make(legal_if(bit_12, ebreak));
    case 6:
      return make(sw, 0, sp, rs2, b(8, 7, 6) | b(12, 9, 2));
    default:
      return {};
  }
}

}  // namespace

Instruction decode(std::uint32_t bits) {
  constexpr std::array by_lowest_bits{quadrant_0, quadrant_1, quadrant_2, full};
  Instruction instruction = by_lowest_bits[bits & 3U](Bits(bits));
  instruction.bits = bits;
  return instruction;
}

}  // namespace pqvp
