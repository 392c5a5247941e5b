#include "rtl-bridge/plugin/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <regex>

#include "models/kernel/input_error.hpp"

namespace pqvp {

std::string as_decimal(const std::string& literal) {
  const std::string plain = boost::erase_all_copy(boost::to_lower_copy(literal), "_");
  std::smatch match;
  if (!std::regex_match(plain, match, std::regex(R"((\d{0,2})'(s?)([bodh])(\w+))"))) return literal;
  const int bits = match.length(1) != 0 ? std::stoi(match[1]) : 32;
  const int base = std::array{2, 8, 10, 16}.at(std::string_view("bodh").find(match.str(3)));
  std::uint64_t value = 0;
  const char* const digits = &plain[match.position(4)];
  if (bits < 1 || bits > 64 ||
      std::from_chars(digits, digits + match.length(4), value, base).ec != std::errc{}) {
    return literal;
  }
  const int spare = 64 - bits;
  return match.length(2) != 0 ? std::to_string(static_cast<std::int64_t>(value << spare) >> spare)
                              : std::to_string(value << spare >> spare);
}

bool is_vhdl(const RtlDesign& design) {
  const auto has_its_suffix = [](const std::filesystem::path& file) {
    const std::string suffix = boost::to_lower_copy(file.extension().string());
    return suffix == ".vhd" || suffix == ".vhdl";
  };
  const auto vhdl = std::ranges::find_if(design.files, has_its_suffix);
  const auto verilog = std::ranges::find_if_not(design.files, has_its_suffix);
  if (vhdl == design.files.end() || verilog == design.files.end())
    return vhdl != design.files.end();
  throw InputError(
      "", fmt::format("{} mixes VHDL, such as {}, with Verilog, such as {}, and no free simulator "
                      "runs both exactly. List only the VHDL, with an entity as the top: "
                      "slave.ports, tie and clocks in the manifest do what most wrappers do",
                      design.top, vhdl->string(), verilog->string()));
}

}  // namespace pqvp
