/* Preloaded into a tool, this logs each of the user's files that the tool opens or looks for.
 *
 * The tools' own lists fall short: Verilator writes none when it fails, those of GHDL and Yosys
 * lack data files, and none names the places in which a file was sought in vain. */
#define _GNU_SOURCE
#include "watch.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static int log_file = -1;
static char installation[PATH_MAX]; /* the folder that holds the tool's bin, lib and share */
static const char *data_folder, *root, *own_folders;

static const char* setting(const char* name) {
  const char* value = getenv(name);
  return value != NULL ? value : "";
}

static bool begins(const char* text, const char* start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static void record(char kind, const char* name) {
  const struct iovec parts[] = {{&kind, 1}, {(char*)name, strlen(name) + 1}};
  if (writev(log_file, parts, 2) != (ssize_t)(1 + parts[1].iov_len)) abort();
}

/* The scripts that start a tool are not watched, and nor is what the tool starts. */
__attribute__((constructor)) static void start(void) {
  const char* tool = setting(PQVP_WATCH_TOOL);
  if (readlink("/proc/self/exe", installation, sizeof installation - 1) <= 0) return;
  char* end = strrchr(installation, '/');
  if (!strstr(end, tool) && !strstr(program_invocation_short_name, tool)) return;
  for (char* part = installation; part != NULL; part = strchr(part + 1, '/')) {
    if (begins(part, "/bin/") || begins(part, "/lib/") || begins(part, "/lib64/") ||
        begins(part, "/libexec/")) {
      end = part;
    }
  }
  *end = '\0';
  data_folder = setting(PQVP_WATCH_FOLDER);
  root = setting(PQVP_WATCH_ROOT);
  own_folders = setting(PQVP_WATCH_OWN);
  unsetenv("LD_PRELOAD");
  log_file = openat(AT_FDCWD, setting(PQVP_WATCH_LOG), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (log_file >= 0) record(PQVP_WATCH_STARTED, "");
}

static bool is_under(const char* name, const char* folder, size_t length) {
  return strncmp(name, folder, length) == 0 && (name[length] == '/' || name[length] == '\0');
}

static bool is_tools_own(const char* name) {
  if (fnmatch("/@(dev|etc|proc|sys|?(usr/|usr/local/)@(include|lib|lib64))", name,
              FNM_EXTMATCH | FNM_LEADING_DIR) == 0) {
    return true;
  }
  const size_t length = strlen(installation);
  if (is_under(name, installation, length) &&
      fnmatch("/@(bin|include|lib|lib64|libexec|share|*-linux-*)", name + length,
              FNM_EXTMATCH | FNM_LEADING_DIR | FNM_PATHNAME) == 0) {
    return true;
  }
  for (const char* folder = own_folders; *folder != '\0'; folder += *folder == ':') {
    const size_t size = strcspn(folder, ":");
    if (size != 0 && is_under(name, folder, size)) return true;
    folder += size;
  }
  return false;
}

/* Logs the name if it is one of the user's, and gives the path to use, which may be in `buffer`. */
static const char* sought(const char* name, bool may_be_data, char buffer[PATH_MAX]) {
  if (log_file < 0 || name == NULL || *name == '\0') return name;
  struct stat status;
  const char* path = buffer;
  if (*name == '/') {
    if (is_tools_own(name)) return name;
    snprintf(buffer, PATH_MAX, "%s%s", root, name);
  } else if (begins(name, PQVP_WATCH_LINK)) {
    path = name;
  } else if (may_be_data && *data_folder != '\0' && fstatat(AT_FDCWD, name, &status, 0) != 0) {
    snprintf(buffer, PATH_MAX, "%s%s/%s", root, data_folder, name);
  } else {
    return name;
  }
  if (fstatat(AT_FDCWD, path, &status, 0) != 0) {
    record(PQVP_WATCH_MISSING, name);
  } else if (!S_ISDIR(status.st_mode)) {
    record(PQVP_WATCH_FOUND, name);
  }
  return path;
}

/* These take the C library's place. The labels keep its headers from renaming them. */
int watch_open(const char* name, int flags, ...) __asm__("open");
FILE* watch_fopen(const char* name, const char* mode) __asm__("fopen");
DIR* watch_opendir(const char* name) __asm__("opendir");
int watch_stat(const char* name, struct stat* status) __asm__("stat");
int watch_xstat(int version, const char* name, struct stat* status) __asm__("__xstat");

int watch_open(const char* name, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  char buffer[PATH_MAX];
  const bool reads = !creates && (flags & O_ACCMODE) != O_WRONLY;
  return openat(AT_FDCWD, reads ? sought(name, true, buffer) : name, flags, mode);
}

FILE* watch_fopen(const char* name, const char* mode) {
  FILE* (*next)(const char*, const char*) = dlsym(RTLD_NEXT, "fopen");
  char buffer[PATH_MAX];
  if (*mode == 'w' && strcmp(name, PQVP_WATCH_END) == 0) log_file = -1;
  return next(*mode == 'r' ? sought(name, true, buffer) : name, mode);
}

DIR* watch_opendir(const char* name) {
  DIR* (*next)(const char*) = dlsym(RTLD_NEXT, "opendir");
  char buffer[PATH_MAX];
  return next(*name == '/' ? sought(name, false, buffer) : name);
}

int watch_stat(const char* name, struct stat* status) {
  char buffer[PATH_MAX];
  return fstatat(AT_FDCWD, sought(name, false, buffer), status, 0);
}

/* What programs that were built for glibc before 2.33 call for stat. */
int watch_xstat(int version, const char* name, struct stat* status) {
  (void)version;
  return watch_stat(name, status);
}

/* On a 64-bit host these are the same functions. */
// NOLINTBEGIN(readability-redundant-parentheses): __typeof__ needs them
__typeof__(watch_open) watch_open64 __asm__("open64") __attribute__((alias("open")));
__typeof__(watch_fopen) watch_fopen64 __asm__("fopen64") __attribute__((alias("fopen")));
__typeof__(watch_stat) watch_stat64 __asm__("stat64") __attribute__((alias("stat")));
__typeof__(watch_xstat) watch_xstat64 __asm__("__xstat64") __attribute__((alias("__xstat")));
// NOLINTEND(readability-redundant-parentheses)
