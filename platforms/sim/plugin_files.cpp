// Only pqvp-sim has this file. It takes the place of the C library's calls that open a file, so
// that what a plug-in reads counts as an input of the run, as what RTL reads does.

#include <dlfcn.h>
#include <fcntl.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "platforms/sim/plugins.hpp"
#include "rtl-bridge/plugin/input_log.hpp"

namespace {

/// Null, with errno set, if the file may not be opened.
const char* path_for(const char* name, std::string_view mode) {
  thread_local bool noting = false;  // which opens the log
  if (name == nullptr || noting || !pqvp::is_called_by_a_plugin()) return name;
  noting = true;
  const char* const path = pqvp::InputLog::of_process().opening(name, mode);
  noting = false;
  if (path == nullptr) errno = EACCES;
  return path;
}

}  // namespace

// The labels keep the library's headers from renaming them. A C++ stream calls fopen64.
extern "C" {
std::FILE* plugin_fopen(const char* name, const char* mode) __asm__("fopen");
int plugin_open(const char* name, int flags, ...) __asm__("open");

std::FILE* plugin_fopen(const char* name, const char* mode) {
  static auto* const next = reinterpret_cast<decltype(&plugin_fopen)>(dlsym(RTLD_NEXT, "fopen"));
  const char* const path = path_for(name, mode);
  return path != nullptr ? next(path, mode) : nullptr;
}

int plugin_open(const char* name, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t permissions = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  const bool only_writes = (flags & O_ACCMODE) == O_WRONLY;
  const char* const path = path_for(name, (flags & O_TRUNC) != 0 ? "w" : only_writes ? "a" : "r");
  return path != nullptr ? openat(AT_FDCWD, path, flags, permissions) : -1;
}

[[gnu::alias("fopen")]] decltype(plugin_fopen) plugin_fopen64 __asm__("fopen64");
[[gnu::alias("open")]] decltype(plugin_open) plugin_open64 __asm__("open64");
}
