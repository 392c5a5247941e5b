#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pqvp {

/// The programs that build a plug-in.
struct Tools {
  /// Searches PATH, and starts no program. Throws an InputError that says what to install.
  static Tools find();

  std::filesystem::path verilator;
  std::filesystem::path make;
  /// Changes when Verilator or the compiler is replaced.
  std::string identity;
};

/// What builds a user's model.
struct Compiler {
  /// As Tools::find.
  static Compiler find();

  std::filesystem::path program;
  std::string identity;
};

/// Size and date stand for a version, since asking for it takes longer than a short simulation.
std::string stamp_of_tool(const std::filesystem::path& file);

/// The program that turns VHDL into Verilog.
struct Ghdl {
  /// As Tools::find.
  static Ghdl find();

  std::filesystem::path program;
  std::string identity;
};

/// Runs a program in `folder`, with only those environment variables that help to find tools and
/// libraries. Returns what it printed if it fails, and nothing if it succeeds. Its standard
/// output goes to `output` instead, unless that is empty. Nothing that it starts outlives the
/// call, even if this process is killed.
std::optional<std::string> run_tool(const std::filesystem::path& program,
                                    std::vector<std::string> arguments,
                                    const std::filesystem::path& folder,
                                    const std::filesystem::path& output = {});

}  // namespace pqvp
