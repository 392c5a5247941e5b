#include "rtl-bridge/plugin/watcher.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "rtl-bridge/plugin/embedded/watch.h"

namespace pqvp {
namespace {

/// In memory, since LD_PRELOAD takes no path with a space and /tmp may not let programs run.
std::string library_path() {
  const std::string_view library = watcher_library();
  const int file = ::memfd_create("pqvp-watch", 0);
  if (file < 0 || ::write(file, library.data(), library.size()) != std::ssize(library)) {
    throw std::system_error(errno, std::generic_category(), "cannot prepare to watch a tool");
  }
  return fmt::format("/proc/{}/fd/{}", std::filesystem::read_symlink("/proc/self").string(), file);
}

}  // namespace

std::vector<std::string> Watch::around(const std::vector<std::string>& command) const {
  static const std::string library = library_path();
  // A hit in ccache's direct mode would start no compiler to watch.
  const std::string script =
      "export CCACHE_NODIRECT=1 LD_PRELOAD=\"$1\" " PQVP_WATCH_TOOL "=\"$2\" " PQVP_WATCH_LOG
      "=\"$3\" " PQVP_WATCH_FOLDER "=\"$4\" " PQVP_WATCH_ROOT "=\"$5\"; shift 5; exec \"$@\"";
  std::vector<std::string> line{"/bin/sh", "-c", script,      "pqvp", library,
                                program,   log,  data_folder, root};
  line.insert(line.end(), command.begin(), command.end());
  return line;
}

}  // namespace pqvp
