#include "rtl-bridge/plugin/vhdl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>
#include <utility>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/cache.hpp"
#include "rtl-bridge/plugin/files.hpp"
#include "rtl-bridge/plugin/ghdl_netlist.hpp"
#include "rtl-bridge/plugin/reads.hpp"
#include "rtl-bridge/plugin/sources.hpp"
#include "rtl-bridge/plugin/tools.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

bool is_vhdl(const fs::path& file) {
  const std::string extension = boost::to_lower_copy(file.extension().string());
  return extension == ".vhd" || extension == ".vhdl";
}

/// The files' text, without what follows `comment` on each line.
std::string code_of(const std::vector<fs::path>& files, const char* comment) {
  std::string code;
  for (const auto& file : files) {
    for (const auto& line : split_lines(read_file(file).value_or(""))) {
      code += line.substr(0, line.find(comment)) + '\n';
    }
  }
  return code;
}

/// What the pattern's group captures in its first match, whatever the letter case.
std::optional<std::string> capture(const std::string& text, const std::string& pattern) {
  std::smatch match;
  if (!std::regex_search(text, match, std::regex(pattern, std::regex::icase))) return std::nullopt;
  return match.str(1);
}

std::vector<std::string> entities_in(const std::string& vhdl) {
  const std::regex entity(R"(\bentity\s+(\w+)\s+is\b)", std::regex::icase);
  return {std::sregex_token_iterator(vhdl.begin(), vhdl.end(), entity, 1), {}};
}

/// A SystemVerilog literal as GHDL wants it for a generic of this type.
std::string generic_value(const std::string& literal, const std::string& type) {
  if (literal.starts_with('"')) return literal.substr(1, literal.size() - 2);
  if (literal == "0" || literal == "1") {
    if (type == "boolean") return literal == "1" ? "true" : "false";
    if (type == "bit" || type.ends_with("logic")) return "'" + literal + "'";
  }
  const std::regex sized(R"((\d{1,2})'s?([bodh])([0-9a-f]+))");
  const std::string plain = boost::erase_all_copy(boost::to_lower_copy(literal), "_");
  std::smatch match;
  if (!std::regex_match(plain, match, sized) || std::stoi(match[1]) > 64) return literal;
  const std::map<std::string, int> bases{{"b", 2}, {"o", 8}, {"d", 10}, {"h", 16}};
  const auto value = std::strtoull(match.str(3).c_str(), nullptr, bases.at(match[2]));
  const bool vector = type.ends_with("vector") || type.ends_with("signed");
  return vector ? fmt::format("{:0{}b}", value, std::stoi(match[1])) : std::to_string(value);
}

std::vector<std::string> generic_options(const RtlDesign& design, const std::string& vhdl) {
  std::smatch top;
  std::regex_search(vhdl, top,
                    std::regex(R"(\bentity\s+)" + design.top + R"(\s+is\b)", std::regex::icase));
  const std::string declaration = top.suffix();
  std::vector<std::string> options;
  for (const auto& [name, literal] : design.parameters) {
    const auto type = capture(declaration, R"(\b)" + name + R"(\b[\w\s,]*:\s*(?:in\s+)?(\w+))");
    const auto value = generic_value(literal, boost::to_lower_copy(type.value_or("")));
    options.push_back(fmt::format("-g{}={}", name, value));
  }
  return options;
}

fs::path synthesise(const Sources& sources, const std::string& entity,
                    const std::vector<std::string>& generics) {
  // The Synopsys packages are not standard, but much existing VHDL uses them.
  std::vector<std::string> arguments{"--synth", "--std=08", "-fsynopsys"};
  arguments.insert(arguments.end(), generics.begin(), generics.end());
  const Ghdl ghdl = Ghdl::find();
  const std::string key =
      digest({ghdl_adaptation, ghdl.identity, digest(arguments), entity, sources.digest_listed()});
  const Cache cache = Cache::of_user();
  Reads reads(cache, sources, key);
  const auto entry = [&](const std::string& hash) {
    return fmt::format("vhdl/{}/{}.v", hash, entity);
  };
  const auto make = [&](const Workspace& workspace) {
    const auto files = sources.stage_files(workspace.folder());
    const auto netlist = [&](const std::string& language) {
      auto command = arguments;
      command.insert(command.begin() + 1, "--out=" + language);
      command.insert(command.end(), files.begin(), files.end());
      command.insert(command.end(), {"-e", entity});
      const fs::path output = workspace.folder() / ("output." + language);
      const Reads::Tool tool{.program = ghdl.program, .reader = "ghdl", .opens_data = true};
      if (const auto printed = reads.run(tool, command, workspace.folder(), output)) {
        throw InputError("", fmt::format("GHDL cannot synthesise {}:\n{}Correct the VHDL, or the "
                                         "files and parameters that it is given.",
                                         entity, sources.with_real_paths(*printed)));
      }
      return read_file(output).value_or("");
    };
    const std::string verilog = netlist("verilog");
    // The cache puts its checksum at the end, where it must be a comment.
    return verilog_for_verilator(verilog, netlist("vhdl"), entity) + "// ";
  };
  return cache.root() / entry(reads.obtain(key, entry, make));
}

}  // namespace

RtlDesign without_vhdl(RtlDesign design) {
  RtlDesign vhdl{.top = design.top};
  std::ranges::copy_if(design.files, std::back_inserter(vhdl.files), is_vhdl);
  if (vhdl.files.empty()) return design;
  std::erase_if(design.files, is_vhdl);
  std::erase_if(design.libraries, is_vhdl);
  const Sources sources(vhdl);
  const std::string code = code_of(vhdl.files, "--");
  const auto entities = entities_in(code);

  const auto add_source = [&](const fs::path& file) {
    design.files.insert(design.files.end() - std::ssize(design.libraries), file);
  };
  const auto is_top = [&](const std::string& entity) { return boost::iequals(entity, design.top); };
  if (design.files.empty() || std::ranges::any_of(entities, is_top)) {
    add_source(synthesise(sources, design.top, generic_options(design, code)));
    design.parameters.clear();
    return design;
  }
  const std::string verilog = code_of(design.files, "//");
  for (const std::string& entity : entities) {
    if (const auto named = capture(verilog, R"(\b()" + entity + R"()\s*(?:#|\w+\s*\())")) {
      add_source(synthesise(sources, *named, {}));
    }
  }
  return design;
}

}  // namespace pqvp
