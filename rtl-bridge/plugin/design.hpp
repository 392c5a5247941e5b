#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pqvp {

/// Everything that Verilator is told about a design.
struct RtlDesign {
  std::string top;
  /// In compilation order: packages before their users.
  std::vector<std::filesystem::path> files;
  /// Searched for `include files, before the folders of `files` are.
  std::vector<std::filesystem::path> include_dirs;
  /// Overrides of the top's parameters, as SystemVerilog literals: a string needs its quotes.
  std::map<std::string, std::string> parameters;
  /// Macros. A value reaches the preprocessor as written.
  std::map<std::string, std::string> defines;
  /// Those at the end of `files` whose modules give way to the others'. Verilator keeps the first.
  std::vector<std::filesystem::path> libraries;
  /// Endings of a module's file in a searched folder, after .v and .sv.
  std::vector<std::string> library_suffixes;
};

}  // namespace pqvp
