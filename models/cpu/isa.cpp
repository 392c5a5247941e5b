#include "models/cpu/isa.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

constexpr unsigned zmmul = 1, division = 2, zaamo = 4, zalrsc = 8, zca = 16;
constexpr unsigned zba = 32, zbb = 64, zbs = 128, zbkb = 256;

struct Extension {
  std::string_view name;
  unsigned bits = 0;
};

/// In the order of an ISA string. Other names for the same bits come last.
// clang-format off
constexpr auto extensions = std::to_array<Extension>({
    {"m", zmmul | division}, {"a", zaamo | zalrsc}, {"c", zca},
    {"zmmul", zmmul}, {"zaamo", zaamo}, {"zalrsc", zalrsc},
    {"zba", zba}, {"zbb", zbb}, {"zbs", zbs}, {"zbkb", zbkb},
    {"b", zba | zbb | zbs}, {"zca", zca},
    {"i"}, {"zicsr"}, {"zifencei"}, {"zicbom"}, {"zicntr"}, {"zkt"},
    {"zicbop"}, {"zihintpause"}, {"zihintntl"}});
// clang-format on

constexpr std::string_view digits = "0123456789";

/// Takes a version, such as "2" or "2p1", off the end of `name`.
std::string_view without_version(std::string_view name) {
  const auto without_digits = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of(digits) + 1);
  };
  const auto stem = without_digits(name);
  if (stem.size() == name.size() || !stem.ends_with('p')) return stem;
  const auto major = stem.substr(0, stem.size() - 1);
  return without_digits(major).size() < major.size() ? without_digits(major) : stem;
}

/// The extensions in what follows "rv32". A long name ends at an underscore.
std::vector<std::string> names_in(std::string_view text) {
  std::vector<std::string> names;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.find_first_of("zsx") == 0) {
      length = std::min(text.find('_'), text.size());
      names.emplace_back(without_version(text.substr(0, length)));
    } else if (digits.find(text[0]) != std::string_view::npos) {
      if (text.size() > 2 && text[1] == 'p' && std::isdigit(text[2] & 0x7F) != 0) length = 2;
    } else if (text[0] != '_') {
      names.emplace_back(1, text[0]);
    }
    text.remove_prefix(length);
  }
  return names;
}

/// Of those names that it knows, which it takes out of the list.
unsigned take_bits(std::vector<std::string>& names) {
  unsigned bits = 0;
  std::erase_if(names, [&](const std::string& name) {
    const auto* const found = std::ranges::find(extensions, name, &Extension::name);
    if (found != extensions.end()) bits |= found->bits;
    return found != extensions.end();
  });
  return bits;
}

/// Any one of these will do.
unsigned homes_of(const Instruction& in) {
  using enum Opcode;
  if (in.among(mul, mulhu)) return zmmul;
  if (in.among(div, remu)) return division;
  if (in.among(lr, sc)) return zalrsc;
  if (in.among(amoswap, amomaxu)) return zaamo;
  if (in.among(sh1add, sh3add)) return zba;
  if (in.among(bclri, bseti) || in.among(bclr, bset)) return zbs;
  if (in.among(clz, orc_b) || in.among(min, maxu)) return zbb;
  const bool zext_h = in.opcode == pack && in.rs2 == 0;
  if (in.among(rori, rev8) || in.among(andn, ror) || zext_h) return zbb | zbkb;
  return in.among(brev8, unzip) || in.among(pack, packh) ? zbkb : 0;
}

}  // namespace

Isa Isa::parse(std::string_view text) {
  std::string lower(text);
  for (char& each : lower) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  if (!lower.starts_with("rv32i") && !lower.starts_with("rv32g")) {
    throw InputError("isa", fmt::format("is {}, but must begin with rv32i, as {} does",
                                        text.empty() ? "empty" : text, everything));
  }
  auto names = names_in(std::string_view(lower).substr(4));
  const Isa isa(take_bits(names));
  if (names.empty()) return isa;
  throw InputError("isa", fmt::format("is {}, but the CPU has no {}; choose from {}", text,
                                      fmt::join(names, ", "), everything));
}

bool Isa::compressed() const { return (bits_ & zca) != 0; }

Isa Isa::with(const Instruction& instruction) const {
  const unsigned homes = homes_of(instruction);
  unsigned more = (bits_ & homes) != 0 ? 0 : homes & (0U - homes);
  // Firmware that uses a part of M or A is nearly always built for the whole.
  for (const unsigned whole : {zmmul | division, zaamo | zalrsc}) {
    if ((more & whole) != 0) more = whole;
  }
  return Isa(bits_ | more | (instruction.bytes() == 2 ? zca : 0));
}

std::uint32_t Isa::misa() const {
  std::uint32_t misa = 1U << 30U;
  const std::string all = text();
  for (const char letter : all.substr(4, all.find('_') - 4)) {
    misa |= 1U << static_cast<unsigned>(letter - 'a');
  }
  return misa;
}

std::string Isa::text() const {
  std::string text = "rv32i";
  unsigned left = bits_;
  for (const auto& [name, bits] : extensions) {
    if (bits == 0 || (bits & ~left) != 0) continue;
    text += fmt::format("{}{}", name.size() > 1 ? "_" : "", name);
    left &= ~bits;
  }
  return text;
}

void Isa::require(std::string_view built_for, const std::string& file,
                  const std::string& setting) const {
  if (!built_for.starts_with("rv32")) return;
  auto unknown = names_in(built_for.substr(4));
  const Isa needed(take_bits(unknown));
  if (!unknown.empty()) {
    throw InputError(
        "",
        fmt::format("{} is built for extensions that no value of {} gives the CPU ({:.200}); build "
                    "it and its libraries without them or, if it runs none of their "
                    "instructions, drop its attributes with objcopy -R .riscv.attributes",
                    file, setting, fmt::to_string(fmt::join(unknown, ", "))));
  }
  if (covers(needed)) return;
  throw InputError(setting, fmt::format("is {}, but {} is built for {}; set {}={}, or build it "
                                        "and its libraries with -march={}",
                                        text(), file, needed.text(), setting,
                                        Isa(bits_ | needed.bits_).text(), text()));
}

}  // namespace pqvp
