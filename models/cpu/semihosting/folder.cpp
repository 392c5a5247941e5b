#include "models/cpu/semihosting/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "models/cpu/semihosting/call_error.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

[[noreturn]] void refuse(std::string name, std::string_view why) {
  std::ranges::replace_if(name, [](char c) { return c < ' ' || c > '~'; }, '?');
  throw CallError(EACCES, fmt::format("the file \"{:.200}\" is refused: {}", name, why));
}

/// Refuses `name` if its `part` is there and is neither a file nor a folder.
void check_kind(const FileHandle& parent, const std::string& part, const std::string& name) {
  struct stat status{};
  if (fstatat(parent.get(), part.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return;
  if (S_ISLNK(status.st_mode)) {
    refuse(name, "symbolic links are not followed; copy the file into the folder");
  }
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
    refuse(name, "it is not a regular file");
}

}  // namespace

Folder::Folder(const std::filesystem::path& path) {
  if (path.empty()) return;
  const int number = ::open(path.c_str(), folder_flags);
  if (number < 0) {
    const std::string why = std::generic_category().message(errno);
    throw InputError("", fmt::format("{} cannot hold the firmware's files ({}); name a folder "
                                     "that exists",
                                     path.string(), why));
  }
  root_ = FileHandle(number);
}

Folder::Place Folder::find(const std::string& name) const {
  if (!root_) refuse(name, "the firmware has no folder for its files; name one");
  if (name.empty() || name.find('\0') != std::string::npos) throw CallError(ENOENT);
  const auto path = std::filesystem::path(name).lexically_normal();
  if (path.is_absolute()) refuse(name, "its path is absolute; give it from the firmware's folder");
  if (*path.begin() == "..") refuse(name, "it lies outside the firmware's folder");

  Place place{FileHandle(checked(openat(root_.get(), ".", folder_flags))), path.filename()};
  for (const auto& part : path.parent_path()) {
    check_kind(place.parent, part, name);
    place.parent =
        FileHandle(checked(openat(place.parent.get(), part.c_str(), folder_flags | O_NOFOLLOW)));
  }
  check_kind(place.parent, place.leaf, name);
  return place;
}

FileHandle Folder::open(const std::string& name, int flags) const {
  const Place place = find(name);
  FileHandle file(checked(openat(place.parent.get(), place.leaf.c_str(),
                                 flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666)));
  struct stat status{};
  checked(fstat(file.get(), &status));
  if (!S_ISREG(status.st_mode)) throw CallError(EISDIR);
  return file;
}

void Folder::remove(const std::string& name) const {
  const Place place = find(name);
  checked(unlinkat(place.parent.get(), place.leaf.c_str(), 0));
}

void Folder::rename(const std::string& from, const std::string& to) const {
  const Place source = find(from);
  const Place target = find(to);
  checked(
      renameat(source.parent.get(), source.leaf.c_str(), target.parent.get(), target.leaf.c_str()));
}

}  // namespace pqvp
