#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rtl-bridge/plugin/cache.hpp"
#include "rtl-bridge/plugin/design.hpp"
#include "rtl-bridge/plugin/findings.hpp"
#include "rtl-bridge/plugin/reads.hpp"
#include "rtl-bridge/plugin/sources.hpp"
#include "rtl-bridge/plugin/tools.hpp"
#include "rtl-bridge/plugin/verilator_output.hpp"

namespace pqvp {

/// Finds the plug-in of one design in the cache, or builds it.
class PluginBuilder {
 public:
  struct Product {
    std::string hash;
    std::filesystem::path file;
  };

  /// `design` and `sources` must outlive the builder.
  PluginBuilder(const RtlDesign& design, const Sources& sources, bool trace);

  [[nodiscard]] Product obtain();
  /// Only finds out which files a build reads, which is far quicker.
  void survey();
  /// Only runs Verilator, and gives the text of the design's Outline.
  [[nodiscard]] std::string inspect();

 private:
  [[nodiscard]] std::string build(const std::filesystem::path& folder);
  [[nodiscard]] VerilatorOutput verilate(const std::filesystem::path& folder);
  void provide_runtime(const std::filesystem::path& folder,
                       const std::vector<std::string>& parts) const;
  /// Runs make on what holds the user's code, and watches what the compiler reads.
  void compile(const std::filesystem::path& folder, const std::vector<std::string>& targets);
  void make(const std::filesystem::path& folder, const std::vector<std::string>& targets) const;
  void check_made(const std::optional<std::string>& printed) const;

  const Sources& sources_;
  std::string top_;
  bool trace_;
  Cache cache_ = Cache::of_user();
  Tools tools_ = Tools::find();
  Findings findings_;
  std::vector<std::string> options_;
  /// Stands for the tools and the embedded files.
  std::string toolchain_key_;
  std::string design_key_;
  Reads reads_;
};

}  // namespace pqvp
