#include "models/cpu/elf/attributes.hpp"

#include <cstdint>

namespace pqvp {
namespace {

constexpr std::uint32_t tag_file = 1;
constexpr std::uint32_t tag_arch = 5;
constexpr std::size_t max_arch_length = 2048;

std::string_view take(std::string_view& text, std::size_t count) {
  const auto taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_until(std::string_view& text, char end) {
  const auto taken = take(text, text.find(end));
  take(text, 1);
  return taken;
}

std::uint32_t take_word(std::string_view& text) {
  std::uint32_t value = 0;
  unsigned shift = 0;
  for (const unsigned char byte : take(text, 4)) {
    value |= std::uint32_t{byte} << shift;
    shift += 8;
  }
  return value;
}

std::uint32_t take_uleb128(std::string_view& text) {
  std::uint32_t value = 0;
  for (unsigned shift = 0; !text.empty() && shift < 32; shift += 7) {
    const auto byte = static_cast<unsigned char>(take(text, 1).front());
    value |= (byte & 0x7FU) << shift;
    if (byte < 0x80) break;
  }
  return value;
}

std::string_view architecture(std::string_view section) {
  if (take(section, 1) != "A") return {};
  while (!section.empty()) {
    const std::uint32_t length = take_word(section);
    if (length < 4) break;
    auto part = take(section, length - 4);
    if (take_until(part, '\0') != "riscv" || take_uleb128(part) != tag_file) continue;
    take_word(part);
    while (!part.empty()) {
      const std::uint32_t tag = take_uleb128(part);
      if (tag == tag_arch) return take_until(part, '\0');
      // Odd tags have a string, even ones a number.
      if (tag % 2 == 1) {
        take_until(part, '\0');
      } else {
        take_uleb128(part);
      }
    }
  }
  return {};
}

}  // namespace

std::string architecture_in(std::string_view section) {
  const auto text = architecture(section).substr(0, max_arch_length);
  const auto odd = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  return std::string(odd == std::string_view::npos ? text : "");
}

}  // namespace pqvp
