#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pqvp {

/// How to watch which of the user's files a tool reads. embedded/watch.h describes the log.
struct Watch {
  /// Part of the name of the program that reads them, which may be one that the tool starts.
  std::string program;
  /// It must exist.
  std::filesystem::path log;
  /// Where a relative name starts if the tool's own current folder lacks it; empty for nowhere.
  std::filesystem::path data_folder;
  /// Goes before each of the user's absolute names.
  std::string root;

  /// The command line that runs `command` so, for as long as this process lives.
  [[nodiscard]] std::vector<std::string> around(const std::vector<std::string>& command) const;
};

/// The shared object that is built from embedded/watch.c.
std::string_view watcher_library();

}  // namespace pqvp
