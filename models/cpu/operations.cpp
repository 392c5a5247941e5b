#include "models/cpu/operations.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "models/cpu/cpu_observer.hpp"

namespace pqvp {
namespace {

using enum Opcode;
using Word = std::uint32_t;

static_assert(std::endian::native == std::endian::little, "guest words are copied as they lie");

constexpr std::int32_t as_signed(Word word) { return static_cast<std::int32_t>(word); }
constexpr Word upper(std::int64_t product) { return static_cast<Word>(product >> 32U); }

template <Opcode Code>
constexpr Word multiplied_or_divided(Word a, Word b) {
  // In 64 bits the one quotient that overflows wraps to what the ISA asks for.
  const std::int64_t signed_a = as_signed(a);
  if constexpr (Code == mul) return a * b;
  if constexpr (Code == mulh) return upper(signed_a * as_signed(b));
  if constexpr (Code == mulhsu) return upper(signed_a * b);
  if constexpr (Code == mulhu) return static_cast<Word>(std::uint64_t{a} * b >> 32U);
  if (b == 0) return Code == div || Code == divu ? ~0U : a;
  if constexpr (Code == div) return static_cast<Word>(signed_a / as_signed(b));
  if constexpr (Code == rem) return static_cast<Word>(signed_a % as_signed(b));
  return Code == divu ? a / b : a % b;
}

/// Exchanges the bits of `mask` with those that lie `distance` above them.
constexpr Word exchanged(Word word, Word mask, unsigned distance) {
  const Word differing = (word ^ word >> distance) & mask;
  return word ^ differing ^ differing << distance;
}

template <Opcode Code>
constexpr Word of_one_operand(Word a) {
  if constexpr (Code == clz) return std::countl_zero(a);
  if constexpr (Code == ctz) return std::countr_zero(a);
  if constexpr (Code == cpop) return std::popcount(a);
  if constexpr (Code == sext_b) return ((a & 0xFFU) ^ 0x80U) - 0x80U;
  if constexpr (Code == sext_h) return ((a & 0xFFFFU) ^ 0x8000U) - 0x8000U;
  if constexpr (Code == orc_b) {
    return ((((a & 0x7F7F'7F7FU) + 0x7F7F'7F7FU) | a) >> 7U & 0x0101'0101U) * 0xFF;
  }
  if constexpr (Code == rev8) return exchanged(std::rotl(a, 16), 0x00FF'00FF, 8);
  if constexpr (Code == brev8) {
    return exchanged(exchanged(exchanged(a, 0x5555'5555, 1), 0x3333'3333, 2), 0x0F0F'0F0F, 4);
  }
  constexpr std::array<Word, 4> shuffles{0x2222'2222, 0x0C0C'0C0C, 0x00F0'00F0, 0x0000'FF00};
  for (unsigned i = 0; i < shuffles.size(); ++i) {
    const unsigned stage = Code == unzip ? i : 3 - i;
    a = exchanged(a, shuffles[stage], 1U << stage);
  }
  return a;
}

template <Opcode Code>
constexpr Word manipulated(Word a, Word b) {
  const Word bit = 1U << (b & 31U);
  if constexpr (Code == bclr || Code == bclri) return a & ~bit;
  if constexpr (Code == bext || Code == bexti) return (a & bit) != 0;
  if constexpr (Code == binv || Code == binvi) return a ^ bit;
  if constexpr (Code == bset || Code == bseti) return a | bit;
  if constexpr (Code == sh1add) return (a << 1U) + b;
  if constexpr (Code == sh2add) return (a << 2U) + b;
  if constexpr (Code == sh3add) return (a << 3U) + b;
  if constexpr (Code == min) return std::min(as_signed(a), as_signed(b));
  if constexpr (Code == max) return std::max(as_signed(a), as_signed(b));
  if constexpr (Code == minu) return std::min(a, b);
  if constexpr (Code == maxu) return std::max(a, b);
  if constexpr (Code == andn) return a & ~b;
  if constexpr (Code == orn) return a | ~b;
  if constexpr (Code == xnor) return ~(a ^ b);
  if constexpr (Code == rol) return std::rotl(a, as_signed(b & 31U));
  if constexpr (Code == ror || Code == rori) return std::rotr(a, as_signed(b & 31U));
  if constexpr (Code == pack) return (a & 0xFFFFU) | b << 16U;
  if constexpr (Code == packh) return (a & 0xFFU) | (b & 0xFFU) << 8U;
  return of_one_operand<Code>(a);
}

template <Opcode Code>
constexpr Word computed(Word a, Word b) {
  if constexpr (Code == add || Code == addi) return a + b;
  if constexpr (Code == sub) return a - b;
  if constexpr (Code == slt || Code == slti) return as_signed(a) < as_signed(b);
  if constexpr (Code == sltu || Code == sltiu) return a < b;
  if constexpr (Code == xor_ || Code == xori) return a ^ b;
  if constexpr (Code == or_ || Code == ori) return a | b;
  if constexpr (Code == and_ || Code == andi) return a & b;
  if constexpr (Code == sll || Code == slli) return a << (b & 31U);
  if constexpr (Code == srl || Code == srli) return a >> (b & 31U);
  if constexpr (Code == sra || Code == srai) return static_cast<Word>(as_signed(a) >> (b & 31U));
  return Code < mul ? manipulated<Code>(a, b) : multiplied_or_divided<Code>(a, b);
}

template <Opcode Code>
constexpr bool holds(Word a, Word b) {
  if constexpr (Code == beq || Code == bne) return (a == b) == (Code == beq);
  if constexpr (Code == blt || Code == bge) return (as_signed(a) < as_signed(b)) == (Code == blt);
  return (a < b) == (Code == bltu);
}

/// False, with nothing done, if the access is misaligned, elsewhere or to a marked word.
template <typename Datum, bool Store>
bool move(Hart& hart, const Operation& op) {
  const FastMemory& memory = Store ? hart.stores : hart.loads;
  const Word offset = hart.x[op.rs1] + op.immediate - memory.base;
  // Turning puts the bits of a misaligned offset on top, so one comparison checks both.
  constexpr int low_bits = std::countr_zero(sizeof(Datum));
  const Word word = std::rotr(offset, low_bits) >> (2U - low_bits);
  if (word >= memory.words) [[unlikely]]
    return false;
  const std::uint8_t marks = memory.marks[word];
  if ((Store ? marks : marks & (watched_for_loads | open_to_loads)) != memory.wanted) [[unlikely]]
    return false;
  Datum datum{};
  if constexpr (Store) {
    datum = static_cast<Datum>(hart.x[op.rs2]);
    std::memcpy(memory.bytes + offset, &datum, sizeof datum);
  } else {
    std::memcpy(&datum, memory.bytes + offset, sizeof datum);
    hart.x[op.rd] = static_cast<Word>(datum);  // NOLINT(bugprone-signed-char-misuse): lb extends
  }
  return true;
}

/// Does an instruction that leaves the pc alone, or returns false.
template <Opcode Code>
[[gnu::always_inline]] inline bool perform(Hart& hart, const Operation& op) {
  if constexpr (Code == lb) return move<std::int8_t, false>(hart, op);
  if constexpr (Code == lh) return move<std::int16_t, false>(hart, op);
  if constexpr (Code == lbu || Code == sb) return move<std::uint8_t, Code == sb>(hart, op);
  if constexpr (Code == lhu || Code == sh) return move<std::uint16_t, Code == sh>(hart, op);
  if constexpr (Code == lw || Code == sw) return move<Word, Code == sw>(hart, op);
  if constexpr (Code == lui || Code == auipc) {
    hart.x[op.rd] = op.immediate;
  } else if constexpr (addi <= Code && Code <= remu) {
    hart.x[op.rd] = computed<Code>(hart.x[op.rs1], Code < add ? op.immediate : hart.x[op.rs2]);
  }
  return Code != illegal && Code <= fence;
}

Word jump_target(const Hart& hart, const Operation& op) {
  return (hart.x[op.rs1] + op.immediate) & ~1U;
}

template <Opcode Code>
[[gnu::always_inline]] inline int handle(Hart& hart, const Operation* op) {
  if constexpr (Code == jal || Code == jalr) {
    const Word target = jump_target(hart, *op);
    hart.x[op->rd] = std::exchange(hart.pc, target);
    return Operation::jumped;
  } else if constexpr (beq <= Code && Code <= bgeu) {
    if (!holds<Code>(hart.x[op->rs1], hart.x[op->rs2])) return Operation::ran_through;
    hart.pc = op->immediate;
    return Operation::jumped;
  } else {
    return perform<Code>(hart, *op) ? op[1].run(hart, op + 1) : op->index;
  }
}

/// Without the C extension, a jump to an address that is no multiple of 4 is left undone.
template <Opcode Code>
int handle_if_aligned(Hart& hart, const Operation* op) {
  const bool astray = Code <= jalr
                          ? jump_target(hart, *op) % 4 != 0
                          : op->immediate % 4 != 0 && holds<Code>(hart.x[op->rs1], hart.x[op->rs2]);
  return astray ? op->index : handle<Code>(hart, op);
}

template <std::size_t... Codes>
constexpr auto single_handlers(std::index_sequence<Codes...> /*codes*/) {
  return std::array<Operation::Handler, sizeof...(Codes)>{handle<static_cast<Opcode>(Codes)>...};
}

}  // namespace

Operation operation_for(const Instruction& instruction, std::uint32_t pc, std::uint8_t index) {
  static constexpr auto handlers =
      single_handlers(std::make_index_sequence<static_cast<std::size_t>(fence) + 1>{});
  if (instruction.opcode > fence) return stop_at(index);
  const bool relative = instruction.among(auipc, jal) || instruction.among(beq, bgeu);
  return {.run = handlers[static_cast<std::size_t>(instruction.opcode)],
          .immediate = instruction.immediate + (relative ? pc : 0),
          .rd = instruction.rd != 0 ? instruction.rd : Hart::sink,
          .rs1 = instruction.rs1,
          .rs2 = instruction.rs2,
          .index = index};
}

Operation::Handler aligned_jump(Opcode opcode) {
  static constexpr std::array handlers{handle_if_aligned<jal>,  handle_if_aligned<jalr>,
                                       handle_if_aligned<beq>,  handle_if_aligned<bne>,
                                       handle_if_aligned<blt>,  handle_if_aligned<bge>,
                                       handle_if_aligned<bltu>, handle_if_aligned<bgeu>};
  return handlers.at(static_cast<std::size_t>(opcode) - static_cast<std::size_t>(jal));
}

Operation end_of_block() {
  return {[](Hart&, const Operation*) { return Operation::ran_through; }};
}

Operation stop_at(std::uint8_t index) { return {.run = handle<illegal>, .index = index}; }

Operation gauge_stack(bool adjusted, std::uint32_t to_come, std::uint8_t index) {
  const auto run = [](Hart& hart, const Operation* op) {
    const Word sp = hart.x[Hart::sp];
    const bool adjusts = op->rd != 0 || hart.stack.takes_carved(sp);
    if (adjusts && !hart.stack.admits(sp)) [[unlikely]] {
      hart.x[Hart::sp] = hart.stack.sp();
      return int{op->rs1};
    }
    adjusts ? hart.stack.adjusted(sp) : hart.stack.replaced(sp + op->immediate);
    return op[1].run(hart, op + 1);
  };
  return {.run = run, .immediate = to_come, .rd = adjusted, .rs1 = index};
}

Operation carve_stack(const Instruction& instruction) {
  const auto run = [](Hart& hart, const Operation* op) {
    const Word sp = hart.x[Hart::sp];
    const Word a = hart.x[op->rs1];
    const Word b = hart.x[op->rs2] + op->immediate;
    const Word result = op->rd != 0 ? a - b : a + b;
    if ((a == sp || b == sp) && (result < sp || (result == sp && op->rd != 0)))
      hart.stack.carve(result);
    return op[1].run(hart, op + 1);
  };
  const bool by_register = instruction.opcode != addi;
  return {.run = run,
          .immediate = by_register ? 0 : instruction.immediate,
          .rd = instruction.opcode == sub,
          .rs1 = instruction.rs1,
          .rs2 = by_register ? instruction.rs2 : std::uint8_t{0}};
}

Operation mark_activity(std::uint8_t activity, std::uint32_t offset) {
  const auto run = [](Hart& hart, const Operation* op) {
    hart.activities.mark(op->rd, hart.cycle + op->immediate);
    return op[1].run(hart, op + 1);
  };
  return {.run = run, .immediate = offset, .rd = activity};
}

Operation report_jump(const Instruction& jump, std::uint32_t end) {
  using Jump = CpuObserver::Jump;
  const auto run = [](Hart& hart, const Operation* op) {
    hart.observer->jumped(Cycles{hart.cycle + op->immediate}, static_cast<Jump>(op->rd),
                          jump_target(hart, op[1]), hart.pc);
    return op[1].run(hart, op + 1);
  };
  const auto links = [](std::uint8_t reg) { return reg == 1 || reg == 5; };
  const Jump kind = links(jump.rd) ? Jump::calls : links(jump.rs1) ? Jump::returns : Jump::plain;
  return {.run = run, .immediate = end, .rd = static_cast<std::uint8_t>(kind)};
}

}  // namespace pqvp
