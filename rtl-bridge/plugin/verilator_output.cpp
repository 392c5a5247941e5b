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
      const int lowest_bit = std::stoi(match[3]) >= std::stoi(match[4]) ? std::stoi(match[4]) : 0;
      const Direction direction = match[1] == "IN"    ? Direction::input
                                  : match[1] == "OUT" ? Direction::output
                                                      : Direction::inout;
      output.outline.ports.push_back({port_name(match[2]), direction, static_cast<unsigned>(width),
                                      static_cast<unsigned>(std::max(lowest_bit, 0))});
      output.members.push_back(match[2]);
    }
  }
}

/// The model's messages for debugging spell out what each process waits for.
void read_edges(const fs::path& folder, VerilatorOutput& output) {
  const std::regex edge(R"((?:pos|neg)edge (\w+)[ )])");
  for (const auto& file : output.slow) {
    if (file.find("024root") == std::string::npos) continue;
    for (const auto& line : lines_of(folder / (file + ".cpp"))) {
      if (line.find(" is active: @(") == std::string::npos) continue;
      for (std::sregex_token_iterator name(line.begin(), line.end(), edge, 1), end; name != end;
           ++name) {
        for (RtlPort& port : output.outline.ports) port.has_edges |= *name == port.name;
      }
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
  read_edges(folder, output);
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
