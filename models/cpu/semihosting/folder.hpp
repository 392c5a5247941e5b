#pragma once

#include <filesystem>
#include <string>

#include "models/cpu/file_handle.hpp"

namespace pqvp {

/// The only part of the host's file system that firmware can reach.
///
/// A name is walked part by part from the folder's own descriptor and no symbolic link is followed,
/// so nothing can be swapped between a check and its use. The operations throw CallError.
class Folder {
 public:
  /// With an empty path it refuses every name. Throws InputError if the path is not a folder.
  explicit Folder(const std::filesystem::path& path);

  /// A regular file, with the flags of open(2).
  [[nodiscard]] FileHandle open(const std::string& name, int flags) const;
  void remove(const std::string& name) const;
  void rename(const std::string& from, const std::string& to) const;

 private:
  struct Place {
    FileHandle parent;
    std::string leaf;
  };

  [[nodiscard]] Place find(const std::string& name) const;

  FileHandle root_;
};

}  // namespace pqvp
