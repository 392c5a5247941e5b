#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/lifeline.hpp"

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

/// What builds a user's model or driver.
struct Compiler {
  /// As Tools::find.
  static Compiler find();
  /// The first of these that is on the PATH.
  static Compiler find_for_firmware(const std::vector<std::string>& names);

  std::filesystem::path program;
  std::string identity;
};

/// Size and date stand for a version, since asking for it takes longer than a short simulation.
std::string stamp_of_tool(const std::filesystem::path& file);

/// The simulator of VHDL.
struct Ghdl {
  /// As Tools::find.
  static Ghdl find();

  std::filesystem::path program;
  std::string identity;
};

struct ToolCall {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::filesystem::path folder;
  /// As NAME=VALUE. It inherits only the variables that help to find tools and libraries.
  std::vector<std::string> variables;
};

/// Gives the process, or -1. It gets `descriptors` as its own from standard output on. Nothing that
/// it starts outlives `lifeline`, even if this process is killed.
pid_t start_tool(Lifeline& lifeline, ToolCall call, std::vector<int> descriptors);

/// The file in its folder that holds what `run_tool`'s last program printed.
inline constexpr const char* tool_log = "tool.log";

/// Runs a program to its end. Returns what it printed if it fails, and nothing if it succeeds.
std::optional<std::string> run_tool(const std::filesystem::path& program,
                                    std::vector<std::string> arguments,
                                    const std::filesystem::path& folder);

}  // namespace pqvp
