// A handler gets the hart in rdi. It uses eax, ecx and rdx, and keeps nothing in them for the next,
// so a block can be entered at any operation.

#include "models/cpu/native_code.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

namespace pqvp {
namespace {

using enum Opcode;

constexpr std::size_t arena_bytes = 16U << 20U;
constexpr std::size_t most_bytes_of_an_operation = 128;

constexpr int eax = 0;
constexpr int ecx = 1;
constexpr int rdx = 2;
constexpr int rdi = 7;
constexpr int mov_to_register = 0x8B;
constexpr int mov_to_memory = 0x89;
constexpr int wide = 0x48;  ///< the prefix for 64 bits
constexpr int not_below = 0x3;
constexpr int not_equal = 0x5;

/// x86's first byte for the same operation: with a register, with an immediate, and of a shift the
/// second byte.
struct Counterpart {
  Opcode opcode;
  int code;
};
constexpr std::array<Counterpart, 5> with_register{
    {{add, 0x03}, {sub, 0x2B}, {xor_, 0x33}, {or_, 0x0B}, {and_, 0x23}}};
constexpr std::array<Counterpart, 4> with_immediate{
    {{addi, 0x05}, {xori, 0x35}, {ori, 0x0D}, {andi, 0x25}}};
constexpr std::array<Counterpart, 4> shifts{
    {{slli, 0xE0}, {srli, 0xE8}, {srai, 0xF8}, {rori, 0xC8}}};

int code_in(std::span<const Counterpart> table, Opcode opcode) {
  const auto found = std::ranges::find(table, opcode, &Counterpart::opcode);
  return found != table.end() ? found->code : 0;
}

bool is_access(Opcode opcode) { return lb <= opcode && opcode <= sw; }

}  // namespace

NativeCode::NativeCode(const Hart& hart) : hart_(hart) {
#ifdef __x86_64__
  void* const pages = mmap(nullptr, arena_bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages != MAP_FAILED) arena_ = {static_cast<std::uint8_t*>(pages), arena_bytes};
#endif
  clear();
}

NativeCode::~NativeCode() {
  if (!arena_.empty()) munmap(arena_.data(), arena_.size());
}

void NativeCode::clear() { used_ = 16; }  // a sanitizer reads the bytes before a function

void NativeCode::compile(std::span<Operation> operations, std::span<const Opcode> opcodes) {
  if (used_ + (operations.size() * most_bytes_of_an_operation) > arena_.size()) return;
  std::vector<std::size_t> refusals(operations.size());
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (!is_access(opcodes[i])) continue;
    refusals[i] = used_;
    emit({0xB8, operations[i].index, 0, 0, 0, 0xC3});  // return index
  }
  bool falls_through = false;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    Operation& op = operations[i];
    const auto handler = reinterpret_cast<Operation::Handler>(&arena_[used_]);
    const bool is_native = emit_operation(opcodes[i], op, refusals[i]);
    if (is_native) {
      op.run = handler;
    } else if (falls_through) {
      emit({wide, 0xBE});  // mov rsi, &op
      emit_value(std::bit_cast<std::uintptr_t>(&op));
      emit({0xFF, 0x26});  // jmp [rsi], which is op.run
    }
    falls_through = is_native;
  }
}

bool NativeCode::emit_operation(Opcode opcode, const Operation& op, std::size_t refusal) {
  if (is_access(opcode)) {
    emit_access(opcode, op, refusal);
    return true;
  }
  const auto take_rs1 = [&] { emit_on({mov_to_register}, eax, hart_.x[op.rs1]); };
  if (opcode == lui || opcode == auipc) {
    emit({0xB8});  // mov eax, immediate
    emit_value(op.immediate);
  } else if (opcode == mul) {
    take_rs1();
    emit_on({0x0F, 0xAF}, eax, hart_.x[op.rs2]);
  } else if (opcode == andn) {
    emit_on({mov_to_register}, eax, hart_.x[op.rs2]);
    emit({0xF7, 0xD0});  // not eax
    emit_on({code_in(with_register, and_)}, eax, hart_.x[op.rs1]);
  } else if (const int by_register = code_in(with_register, opcode)) {
    take_rs1();
    emit_on({by_register}, eax, hart_.x[op.rs2]);
  } else if (const int by_immediate = code_in(with_immediate, opcode)) {
    take_rs1();
    emit({by_immediate});
    emit_value(op.immediate);
  } else if (const int shift = code_in(shifts, opcode)) {
    take_rs1();
    emit({0xC1, shift, static_cast<int>(op.immediate & 31U)});
  } else {
    return false;
  }
  emit_on({mov_to_memory}, eax, hart_.x[op.rd]);
  return true;
}

/// As `move` in operations.cpp.
void NativeCode::emit_access(Opcode opcode, const Operation& op, std::size_t refusal) {
  const Instruction access{.opcode = opcode};
  const FastMemory& memory = access.stores() ? hart_.stores : hart_.loads;
  const int low_bits = std::countr_zero(access.bytes_moved());
  emit_on({mov_to_register}, eax, hart_.x[op.rs1]);
  emit_on({0x2B}, eax, memory.base);  // sub
  const auto offset = static_cast<std::int32_t>(op.immediate);
  if (offset != static_cast<std::int8_t>(offset)) {
    emit({0x05});  // add eax
    emit_value(offset);
  } else if (offset != 0) {
    emit({0x83, 0xC0, offset});
  }
  emit({0x89, 0xC1});                                   // mov ecx, eax
  if (low_bits != 0) emit({0xC1, 0xC9, low_bits});      // ror ecx
  if (low_bits != 2) emit({0xC1, 0xE9, 2 - low_bits});  // shr ecx
  emit_on({0x3B}, ecx, memory.words);                   // cmp
  emit_jump_if(not_below, refusal);
  emit_on({wide, mov_to_register}, rdx, memory.marks);
  if (access.stores()) {
    emit({0x80, 0x3C, 0x0A, memory.wanted});  // cmp byte [rdx + rcx]
  } else {
    emit({0x0F, 0xB6, 0x0C, 0x0A});                         // movzx ecx, byte [rdx + rcx]
    emit({0x83, 0xE1, watched_for_loads | open_to_loads});  // and ecx
    emit({0x83, 0xF9, memory.wanted});                      // cmp ecx
  }
  emit_jump_if(not_equal, refusal);
  emit_on({wide, mov_to_register}, rdx, memory.bytes);
  if (access.stores()) emit_on({mov_to_register}, ecx, hart_.x[op.rs2]);
  if (opcode == sh) emit({0x66});
  if (access.stores()) {
    emit({opcode == sb ? 0x88 : mov_to_memory});
  } else if (opcode == lw) {
    emit({mov_to_register});
  } else {
    emit({0x0F, (opcode == lb || opcode == lh ? 0xBE : 0xB6) + low_bits});  // movsx or movzx
  }
  emit({0x0C, 0x02});  // between ecx and [rdx + rax]
  if (access.loads()) emit_on({mov_to_memory}, ecx, hart_.x[op.rd]);
}

template <typename Member>
void NativeCode::emit_on(std::initializer_list<int> code, int reg, const Member& member) {
  const auto offset = static_cast<std::int32_t>(std::bit_cast<std::intptr_t>(&member) -
                                                std::bit_cast<std::intptr_t>(&hart_));
  const bool is_near = offset < 128;
  emit(code);
  emit({(is_near ? 0x40 : 0x80) + (8 * reg) + rdi});
  is_near ? emit({offset}) : emit_value(offset);
}

void NativeCode::emit_jump_if(int condition, std::size_t target) {
  emit({0x0F, 0x80 + condition});
  emit_value(static_cast<std::int32_t>(target - (used_ + sizeof(std::int32_t))));
}

void NativeCode::emit(std::initializer_list<int> bytes) {
  for (const int byte : bytes) arena_[used_++] = static_cast<std::uint8_t>(byte);
}

template <typename Value>
void NativeCode::emit_value(Value value) {
  std::memcpy(&arena_[used_], &value, sizeof value);
  used_ += sizeof value;
}

}  // namespace pqvp
