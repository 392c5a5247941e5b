#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/design.hpp"

namespace pqvp {

/// A design's source files, and the aliases under which Verilator sees them. Verilator cuts a path
/// at its first space and writes paths into the model; with aliases any path works, and one
/// plug-in serves every copy of the sources.
class Sources {
 public:
  /// Reads the listed files. Throws an InputError for one that cannot be read.
  explicit Sources(const RtlDesign& design);

  /// Stands for the listed files' names and contents.
  [[nodiscard]] std::string digest_listed() const;

  [[nodiscard]] const std::string& contents(std::size_t file) const {
    return files_.at(file).contents;
  }
  /// Of the listed files and of those `found`, by their names in Verilator's messages.
  [[nodiscard]] std::map<std::string, std::string> texts(
      const std::vector<std::string>& found) const;

  /// Creates the listed files' aliases in a build folder, and returns them.
  [[nodiscard]] std::vector<std::string> stage_files(const std::filesystem::path& folder) const;
  /// Those of the folders too, and returns gcc's arguments for all.
  [[nodiscard]] std::vector<std::string> stage_c(const std::filesystem::path& folder) const;
  /// The same for Verilator.
  [[nodiscard]] std::vector<std::string> stage_verilog(const std::filesystem::path& folder) const;

  [[nodiscard]] bool lists(const std::filesystem::path& file) const;
  /// The user's path for a name that leads through the alias of a folder.
  [[nodiscard]] std::optional<std::filesystem::path> behind_link(const std::string& name) const;
  /// The names that Verilator tries for a module or an include.
  [[nodiscard]] std::vector<std::string> places_for(const std::string& wanted) const;
  /// Those at which a file could have been taken for the one that it found by this name.
  [[nodiscard]] std::vector<std::string> places_like(const std::string& found) const;

  /// Replaces the aliases in a message with the user's paths.
  [[nodiscard]] std::string with_real_paths(std::string message) const;

  /// "FILE:LINE: " where the declaration of `top` first mentions `name`, or else where it begins.
  /// Empty if no listed file declares it.
  [[nodiscard]] std::string place_of(const std::string& top, const std::string& name) const;

 private:
  struct File {
    std::filesystem::path path;
    std::string alias;
    std::string contents;
    std::size_t folder;  ///< in the search path

    /// As Verilator calls it.
    [[nodiscard]] std::string name() const;
  };

  void link_folders(const std::filesystem::path& folder) const;

  std::vector<std::string> suffixes_{"", ".v", ".sv"};
  std::vector<File> files_;
  std::vector<std::filesystem::path> search_path_;
  std::size_t include_dirs_;  ///< the first so many of the search path
};

}  // namespace pqvp
