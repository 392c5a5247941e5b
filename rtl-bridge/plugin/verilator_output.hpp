#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pqvp {

/// What a build needs to know of the files that `verilator --cc --prefix Vtop` has written.
struct VerilatorOutput {
  struct Port {
    std::string name;
    std::string member;     ///< of the C++ class
    std::string direction;  ///< IN, OUT or INOUT
    int width = 0;
    int lowest_bit = 0;
  };

  static VerilatorOutput read(const std::filesystem::path& folder);

  /// Those that are vectors of bits: not unpacked arrays, reals or strings.
  std::vector<Port> ports;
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
