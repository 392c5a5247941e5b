#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/waivers.hpp"

namespace pqvp {

/// Everything that Verilator or GHDL is told about a design.
struct RtlDesign {
  using Texts = std::map<std::string, std::string>;

  std::string top;
  /// In compilation order: packages before their users.
  std::vector<std::filesystem::path> files;
  /// Searched for `include files, before the folders of `files` are.
  std::vector<std::filesystem::path> include_dirs;
  /// Overrides of the top's parameters, as SystemVerilog literals: a string needs its quotes.
  Texts parameters;
  /// Macros. A value reaches the preprocessor as written.
  Texts defines;
  /// Those at the end of `files` whose modules give way to the others'. Verilator keeps the first.
  std::vector<std::filesystem::path> libraries;
  /// Endings of a module's file in a searched folder, after .v and .sv.
  std::vector<std::string> library_suffixes;
  /// By file, for those whose VHDL library is not `work`.
  Texts vhdl_libraries;
  Waivers waived;
  /// A module inside the top, and the parameters that it must end up with.
  std::string inner;
  Texts inner_parameters;
};

/// A literal with a base, of up to 64 bits, as a decimal number. Any other is left as it is.
std::string as_decimal(const std::string& literal);

/// Throws an InputError if it mixes VHDL and Verilog.
bool is_vhdl(const RtlDesign& design);

}  // namespace pqvp
