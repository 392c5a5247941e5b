#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pqvp {

/// The rules that a design may break. pqvp's are in lower case, and Verilator's own in upper case.
struct Waivers {
  /// pqvp's rules for what the compiler sees. Each protocol adds those of its monitor.
  static constexpr std::string_view undriven = "undriven";
  static constexpr std::string_view implicit = "implicit";
  static constexpr std::string_view parameter_size = "parameter-size";
  static constexpr std::string_view open_clock = "open-clock";
  static constexpr std::string_view foreign_port = "foreign-port";
  static constexpr std::string_view strobes = "strobes";
  static constexpr std::string_view unbound = "unbound";

  std::set<std::string, std::less<>> rules;
  bool has_manifest = false;

  [[nodiscard]] bool has(std::string_view rule) const { return rules.contains(rule); }

  /// A clause for the end of a refusal; empty if there is no manifest to add to.
  [[nodiscard]] std::string advice(std::string_view rule) const {
    if (!has_manifest) return {};
    std::string list;
    for (const std::string& each : rules) list += each + ", ";
    return "; to let it pass, put `waive: [" + list + std::string(rule) + "]` in the manifest";
  }
};

}  // namespace pqvp
