#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/outline.hpp"

namespace pqvp {

/// What a build needs to know of the files that `verilator --cc --prefix Vtop` has written.
struct VerilatorOutput {
  static VerilatorOutput read(const std::filesystem::path& folder);

  /// Its ports leave out unpacked arrays, reals and strings.
  Outline outline;
  /// Of the C++ class, one for each port.
  std::vector<std::string> members;
  /// C++ files without their extension: those that run in every cycle, those that run once, and
  /// the parts of Verilator's runtime that they need.
  std::vector<std::string> fast, slow, runtime;
};

/// The errors in what Verilator printed, without the warnings among them.
std::string verilator_errors(const std::string& printed);

/// The modules and includes for which Verilator says that it found no file.
std::vector<std::string> not_found(const std::string& printed);

/// Whether Verilator gave up on a loop that it must unroll: a long generate, or `<=` to an array.
bool needs_unrolling(const std::string& printed);

}  // namespace pqvp
