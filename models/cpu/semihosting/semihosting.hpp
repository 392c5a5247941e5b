#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "models/cpu/debug.hpp"
#include "models/cpu/semihosting/guest_access.hpp"
#include "models/cpu/semihosting/guest_files.hpp"

namespace pqvp {

/// The host's side of RISC-V semihosting for RV32: a console, files in one folder, time and exit.
///
/// Every time is simulated, and the calendar starts with the run at 1970, so that runs repeat.
/// Whatever a program asks for, a call returns; one that fails sets what ERRNO gives.
class Semihosting {
 public:
  /// Of ELAPSED. picolibc's clock() passes ticks on as they are, and this is its CLOCKS_PER_SEC.
  static constexpr std::uint32_t ticks_per_second = 1'000'000;
  static constexpr std::size_t max_warnings = 32;

  struct Options {
    std::ostream& out;  ///< both are flushed at the end of a line
    std::ostream& err;
    ConsoleInput input;
    std::filesystem::path folder;  ///< empty: no files
    std::string command_line;
    std::function<std::uint64_t()> time_ns;
  };

  struct Exit {
    std::int32_t code = 0;  ///< never 0 unless `normal`
    bool normal = true;     ///< the program chose to end, with whatever code
    std::string reason;     ///< such as "application exit" or "run-time error"
    bool has_code = true;   ///< SYS_EXIT carries none on RV32
  };

  struct Result {
    std::uint32_t value = 0;  ///< for a0
    std::optional<Exit> exit;
  };

  /// Throws an InputError with no key if the folder cannot be opened.
  Semihosting(GuestMemory& memory, Options options);

  /// `operation` is a0 and `argument` is a1.
  Result call(std::uint32_t operation, std::uint32_t argument);
  /// Closes every file, and starts the input again. The warnings stay.
  void reset();

  /// Calls of READC that have found no character.
  [[nodiscard]] std::int64_t reads_past_end() const { return reads_past_end_; }
  /// Each once, in the order in which they arose. The list only grows.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::uint32_t perform(std::uint32_t operation, std::uint32_t argument);
  Exit exit_extended(std::uint32_t block);
  void read(std::uint32_t block);
  void write(std::uint32_t block);
  void write_string(std::uint32_t address);
  std::uint32_t read_character();
  void warn(const std::string& text);

  GuestAccess memory_;
  GuestFiles files_;
  std::string command_line_;
  std::function<std::uint64_t()> time_ns_;
  std::uint32_t errno_ = 0;
  std::int64_t reads_past_end_ = 0;
  /// What the call under way gives if it fails: -1, or the bytes that READ or WRITE has not moved.
  std::uint32_t unmoved_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace pqvp
