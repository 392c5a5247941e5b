#pragma once

#include <cstdint>
#include <map>
#include <ostream>
#include <span>
#include <string>

#include "models/cpu/file_handle.hpp"
#include "models/cpu/semihosting/folder.hpp"
#include "models/kernel/console_input.hpp"

namespace pqvp {

/// What firmware has open, by handle. The operations throw CallError.
class GuestFiles {
 public:
  /// The console is open from the start, since picolibc passes these numbers straight on.
  enum Handle : std::uint32_t { standard_input, standard_output, standard_error };
  static constexpr std::size_t max_open = 64;  ///< beside those three

  GuestFiles(std::ostream& out, std::ostream& err, ConsoleInput input,
             const std::filesystem::path& folder);

  [[nodiscard]] const Folder& folder() const { return folder_; }
  /// Closes every file, and starts the input again.
  void reset();

  /// `mode` counts through r, rb, r+, r+b and then the same for w and a.
  std::uint32_t open(const std::string& name, std::uint32_t mode);
  void close(std::uint32_t handle);
  /// Fills `bytes` as far as the file goes, and gives the count. `skip` then moves past them.
  std::size_t peek(std::uint32_t handle, std::span<std::uint8_t> bytes);
  void skip(std::uint32_t handle, std::size_t count);
  std::size_t write(std::uint32_t handle, std::span<const std::uint8_t> bytes);
  void seek(std::uint32_t handle, std::uint32_t position);
  /// 0 for the console, which is how picolibc knows it.
  std::uint32_t length(std::uint32_t handle);
  bool is_console(std::uint32_t handle);

 private:
  struct File {
    enum class Kind : std::uint8_t { input, output, error, features, host };

    Kind kind = Kind::host;
    FileHandle descriptor;
    std::size_t position = 0;  ///< in the features
  };

  File& find(std::uint32_t handle);
  [[nodiscard]] File make(const std::string& name, std::uint32_t mode) const;

  std::ostream& out_;
  std::ostream& err_;
  ConsoleInput input_;
  Folder folder_;
  std::map<std::uint32_t, File> files_;
};

}  // namespace pqvp
