#include "models/accelerators/coprocessor/isa.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace pqvp::coprocessor {
namespace {

using enum Opcode;

constexpr auto all_forms = std::to_array<Form>({
    {halt, "halt", ""},
    {mac, "mac", "ab"},
    {read, "read", "d"},
    {sha3_256, "sha3_256", "dan"},
    {sha3_512, "sha3_512", "dan"},
    {shake128, "shake128", "danb"},
    {shake256, "shake256", "danb"},
    {sample, "sample", "daw", small_max},
    {round, "round", "da"},
    {pack, "pack", "dabw", p_bits - 1},
    {unpack, "unpack", "daw", q_bits},
    {widen, "widen", "da"},
    {narrow, "narrow", "da"},
    {decode, "decode", "dabw", p_bits - 1},
    {verify, "verify", "abn"},
    {cmov, "cmov", "dan"},
    {copy, "copy", "dan"},
});

struct Region {
  char name;
  std::uint32_t first;
  std::uint32_t words;

  [[nodiscard]] std::uint32_t end() const { return first + words; }
  [[nodiscard]] std::string text() const {
    return fmt::format("{} (words {} to {})", name, first, end() - 1);
  }
};

std::optional<Fault> address_fault(const Instruction& instruction, const Extents& words) {
  const Region d{'d', instruction.d, words.d};
  const Region a{'a', instruction.a, words.a};
  const Region b{'b', instruction.b, words.b};
  for (const Region& region : {d, a, b}) {
    if (region.words != 0 && region.end() > data_words) {
      return Fault{true, fmt::format("{} ends beyond the data RAM's {} words; move it down",
                                     region.text(), data_words)};
    }
  }
  // A hash has read all its input before it writes.
  if (instruction.hashes() || d.words == 0) return std::nullopt;
  for (const Region& source : {a, b}) {
    if (source.words != 0 && source.first < d.end() && d.first < source.end()) {
      return Fault{true, fmt::format("{} overlaps {}; give the result a place of its own", d.text(),
                                     source.text())};
    }
  }
  return std::nullopt;
}

}  // namespace

Instruction Instruction::from_word(std::uint64_t word) {
  const auto field = [&](int shift, std::uint32_t mask = field_max) {
    return static_cast<std::uint32_t>(word >> shift) & mask;
  };
  return {static_cast<Opcode>(word), field(8, 15), field(12), field(24), field(36), field(48)};
}

std::uint64_t Instruction::word() const {
  return static_cast<std::uint64_t>(opcode) | (width << 8) | (d << 12) | (std::uint64_t{a} << 24) |
         (std::uint64_t{b} << 36) | (std::uint64_t{n} << 48);
}

std::uint32_t& Instruction::field(char letter) {
  return *std::array{&width, &d, &a, &b, &n}.at(std::string_view("wdabn").find(letter));
}

std::span<const Form> forms() { return all_forms; }

Extents extents(const Instruction& instruction) {
  constexpr std::uint32_t wide = polynomial_words(q_bits);
  constexpr std::uint32_t small = polynomial_words(small_bits);
  constexpr std::uint32_t message = polynomial_words(1);
  const std::uint32_t variable = polynomial_words(instruction.width);
  const std::uint32_t n = instruction.n;
  // clang-format off
  switch (instruction.opcode) {
    case none:
    case halt:     break;
    case mac:      return {0, wide, small};
    case read:     return {wide};
    case sha3_256: return {4, n};
    case sha3_512: return {8, n};
    case shake128:
    case shake256: return {instruction.b, n};
    case sample:   return {small, 2 * variable};
    case round:    return {polynomial_words(p_bits), wide};
    case pack:     return {variable, wide, message};
    case unpack:   return {wide, variable};
    case widen:    return {wide, small};
    case narrow:   return {small, wide};
    case decode:   return {message, wide, variable};
    case verify:   return {0, n, n};
    case cmov:
    case copy:     return {n, n};
  }
  // clang-format on
  return {};
}

std::optional<Fault> fault(const Instruction& instruction) {
  const auto* form = std::ranges::find(all_forms, instruction.opcode, &Form::opcode);
  if (form == all_forms.end()) return Fault{false, "there is no such opcode"};
  if (form->widest != 0 && (instruction.width == 0 || instruction.width > form->widest)) {
    return Fault{false, fmt::format("the width is {}, but {} needs 1 to {}", instruction.width,
                                    form->mnemonic, form->widest)};
  }
  const Extents words = extents(instruction);
  if (instruction.opcode != halt && words.d == 0 && (instruction.hashes() || words.a == 0)) {
    return Fault{false, fmt::format("the count is 0, but {} needs a word or more", form->mnemonic)};
  }
  return address_fault(instruction, words);
}

}  // namespace pqvp::coprocessor
