#pragma once

#include <memory>
#include <string>

#include "rtl-bridge/plugin/design.hpp"
#include "rtl-bridge/plugin/sources.hpp"

struct PqvpPluginApi;

namespace pqvp {

/// A Verilated design in a shared object. Any number of RtlInstances can share one.
class Plugin {
 public:
  /// Takes the plug-in from the cache, and builds it first if it is not there. Only one built with
  /// `trace` can write waves. Throws an InputError if it cannot be built.
  static std::shared_ptr<Plugin> load(const RtlDesign& design, bool trace);
  /// Puts the files that building it reads in the InputLog, and builds nothing. Throws as `load`.
  static void survey(const RtlDesign& design);

  /// Identifies the sources, parameters, defines and tools, wherever the sources lie. Waves make no
  /// difference to it.
  [[nodiscard]] const std::string& hash() const { return hash_; }
  [[nodiscard]] const std::string& top() const { return top_; }

 private:
  friend class RtlInstance;

  Plugin(const RtlDesign& design, bool trace);

  std::string top_;
  Sources given_;     ///< as the user wrote them
  RtlDesign design_;  ///< with its VHDL as Verilog
  Sources sources_;
  std::string hash_;
  const PqvpPluginApi* api_ = nullptr;
};

}  // namespace pqvp
