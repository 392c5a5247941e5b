#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/cache.hpp"
#include "rtl-bridge/plugin/sources.hpp"

namespace pqvp {

/// The files that tools read, or seek in vain, beyond the listed ones while they make one product.
/// All of them also go to the InputLog.
///
/// Only the tools know these files, so a look-up has two steps. A key made of everything else leads
/// to the records of earlier builds. One whose files are all as they were gives the product's hash.
class Reads {
 public:
  struct Tool {
    std::filesystem::path program;
    /// Part of the name of the process that does the reading.
    std::string reader;
    /// Whether a run that succeeds must have started that process.
    bool always_reads = true;
  };
  /// Runs the tools through `run`, in the workspace's folder, and gives the product.
  using Maker = std::function<std::string(const Workspace&)>;
  /// The product's entry in the cache.
  using Entry = std::function<std::string(const std::string& hash)>;

  /// `cache` and `sources` must outlive it.
  Reads(const Cache& cache, const Sources& sources, std::string key);
  void set_key(std::string key) { key_ = std::move(key); }

  /// Gives the product's hash, and makes the product first if the cache lacks it. With no `entry`,
  /// only the record is wanted. Runs with the same `lock` take turns.
  std::string obtain(const std::string& lock, const Entry& entry, const Maker& make);

  /// As run_tool.
  std::optional<std::string> run(const Tool& tool, std::vector<std::string> arguments,
                                 const std::filesystem::path& folder);
  /// Those that the tools have found so far.
  [[nodiscard]] std::vector<std::string> found() const;
  /// Adds a place in which a tool would have found a file, although it was not seen to look there.
  void add_if_missing(const std::string& name);

 private:
  struct State {
    std::string stamp;
    std::string digest;  ///< empty if there is no file to read
  };
  using Digests = std::map<std::string, std::string>;  ///< by name

  [[nodiscard]] std::optional<std::string> look_up(const Entry& entry) const;
  [[nodiscard]] std::string hash(const Digests& digests) const;
  [[nodiscard]] State state_of(const std::string& name) const;
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const;
  void note(const std::string& name, const std::string& stamp) const;
  /// The name of a file that may no longer be what the tools saw.
  [[nodiscard]] std::optional<std::string> edited() const;
  [[nodiscard]] bool touched(const std::string& name) const;

  const Cache& cache_;
  const Sources& sources_;
  std::string key_;
  std::chrono::system_clock::time_point start_;
  std::map<std::string, bool> sought_;  ///< by name, whether it was found
};

}  // namespace pqvp
