#pragma once

#include <map>
#include <string>
#include <vector>

#include "platforms/devices/script.hpp"
#include "rtl-bridge/runner/interface.hpp"

namespace pqvp {

/// The YAML files that parameters name, as the `pqvp` command has checked and resolved them.
///
/// Each getter takes a parameter's name and its value, and throws an InputError with that name if
/// there is no such document.
class Documents {
 public:
  /// JSON text, by the path that a parameter holds.
  using Texts = std::map<std::string, std::string>;

  Documents() = default;
  explicit Documents(Texts texts) : texts_(std::move(texts)) {}

  [[nodiscard]] RtlManifest manifest(const std::string& parameter, const std::string& path) const;
  [[nodiscard]] RtlDesign core_manifest(const std::string& parameter,
                                        const std::string& path) const;
  [[nodiscard]] Script script(const std::string& parameter, const std::string& path) const;
  /// The design's parameters, under those that a parameter of the type `mapping` holds as JSON.
  [[nodiscard]] static RtlDesign::Texts overlay(const RtlDesign& design,
                                                const std::string& mapping);

  [[nodiscard]] const Texts& texts() const { return texts_; }

 private:
  [[nodiscard]] const std::string& text(const std::string& parameter,
                                        const std::string& path) const;

  Texts texts_;
};

}  // namespace pqvp
