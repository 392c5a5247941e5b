#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/tools.hpp"

namespace pqvp {

/// Where the simulator's firmware and the kit's sources lie.
std::filesystem::path data_folder();

/// One of a user's C or C++ files, and what to make of it.
struct UserCode {
  std::string file;
  Compiler compiler;
  std::string reader;  ///< the program of the compiler's that opens the sources
  /// In these the kit is the folder `pqvp`.
  std::vector<std::string> options;

  /// Gives the product in the cache, whose name is its hash. `refuse` hears what the compiler
  /// printed if it fails, and must throw.
  [[nodiscard]] std::filesystem::path build(
      const std::function<void(const std::string&)>& refuse) const;
};

}  // namespace pqvp
