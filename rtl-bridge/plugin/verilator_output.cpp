#include "rtl-bridge/plugin/verilator_output.hpp"

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_of(const fs::path& file) {
  return split_lines(read_file(file).value_or(""));
}

/// Verilator puts __SYM__ before a C++ keyword, and writes an awkward character as __0 and its
/// code.
std::string port_name(std::string member) {
  constexpr std::string_view keyword = "__SYM__";
  if (member.starts_with(keyword)) member.erase(0, keyword.size());
  const std::regex escape("__0([0-9a-fA-F]{2})");
  std::string name;
  for (std::smatch match; std::regex_search(member, match, escape); member = match.suffix()) {
    name += match.prefix().str() + static_cast<char>(std::stoi(match[1], nullptr, 16));
  }
  return name + member;
}

void read_ports(const fs::path& header, VerilatorOutput& output) {
  const std::regex port(R"(VL_(INOUT|IN|OUT)(?:8|16|64|W)?\(&(\w+),(-?\d+),(-?\d+))");
  for (const auto& line : lines_of(header)) {
    if (std::smatch match; std::regex_search(line, match, port)) {
      const int width = std::abs(std::stoi(match[3]) - std::stoi(match[4])) + 1;
      const int lowest_bit = std::min(std::stoi(match[3]), std::stoi(match[4]));
      output.ports.push_back({port_name(match[2]), match[2], match[1], width, lowest_bit});
    }
  }
}

/// Each list is a line "VM_CLASSES_FAST += \" or the like, and then an indented line for each file.
void read_classes(const fs::path& makefile, VerilatorOutput& output) {
  const std::regex item(R"(^\s+(\w+))");
  std::vector<std::string>* list = &output.fast;
  for (const auto& line : lines_of(makefile)) {
    if (line.starts_with("VM_GLOBAL_")) {
      list = &output.runtime;
    } else if (line.starts_with("VM_")) {
      list = line.find("_SLOW") == std::string::npos ? &output.fast : &output.slow;
    } else if (std::smatch match; std::regex_search(line, match, item)) {
      list->push_back(match[1]);
    }
  }
}

}  // namespace

VerilatorOutput VerilatorOutput::read(const fs::path& folder) {
  VerilatorOutput output;
  read_ports(folder / "Vtop.h", output);
  read_classes(folder / "Vtop_classes.mk", output);
  return output;
}

std::string verilator_errors(const std::string& printed) {
  std::string errors;
  bool wanted = true;
  for (const auto& line : split_lines(printed)) {
    if (!line.starts_with(' ')) {
      wanted = !line.starts_with("%Warning") && !line.starts_with("%Error: Exiting due to");
    }
    if (wanted) errors += line + '\n';
  }
  return errors.empty() ? printed : errors;
}

std::vector<std::string> not_found(const std::string& printed) {
  const std::regex complaint(R"(Cannot find (?:include file|file containing \w+): '?(.*?)'?\n)");
  return {std::sregex_token_iterator(printed.begin(), printed.end(), complaint, 1), {}};
}

bool needs_unrolling(const std::string& printed) {
  return printed.find("--unroll-") != std::string::npos ||
         printed.find("BLKLOOPINIT") != std::string::npos;
}

}  // namespace pqvp
