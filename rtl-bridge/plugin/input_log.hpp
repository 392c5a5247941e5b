#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pqvp {

/// The user's files that this process's RTL or plug-ins, or a tool that builds them, have read or
/// sought in vain, beyond those that a design lists. A relative name starts at the user's current
/// folder.
class InputLog {
 public:
  struct Settings {
    /// If given, each note is appended at once, so that a run that is killed leaves it too: the
    /// file's inode, size and time with commas between, or nothing if it is missing; a space; its
    /// name; and a zero byte.
    std::filesystem::path file;
    /// On a cluster's worker: where the copies of the client's files lie, each under its own path,
    /// and the client's current folder.
    std::string root;
    std::filesystem::path folder;
    /// A file that the run will write, and that the RTL may therefore not read.
    std::filesystem::path output;
  };

  static InputLog& of_process();

  void configure(Settings settings) { settings_ = std::move(settings); }
  [[nodiscard]] const std::string& root() const { return settings_.root; }
  [[nodiscard]] std::filesystem::path folder() const;
  /// Where the file lies that the user's RTL calls by this name.
  [[nodiscard]] std::filesystem::path locate(const std::string& name) const;

  /// Tells a file from its earlier and later selves. Empty for a folder, or if there is none.
  static std::string stamp_of(const std::filesystem::path& path);
  /// `stamp` is from before the file was read.
  void note(const std::string& name, const std::string& stamp);

  /// The path to give fopen when RTL or a plug-in calls it, or null if the caller must stop.
  const char* opening(const std::string& name, std::string_view mode);
  [[nodiscard]] bool output_was_opened() const { return output_was_opened_; }

  /// The names of those that exist, in order.
  [[nodiscard]] std::vector<std::string> found() const;

 private:
  Settings settings_;
  std::map<std::string, std::string> stamps_;  ///< the last for each name
  std::set<std::filesystem::path> written_;    ///< by the RTL itself, and so no inputs
  std::string opened_;
  bool output_was_opened_ = false;
};

}  // namespace pqvp
