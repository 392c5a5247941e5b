#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "rtl-bridge/plugin/design.hpp"
#include "rtl-bridge/plugin/outline.hpp"
#include "rtl-bridge/plugin/sources.hpp"

namespace pqvp {

/// One running copy of a design, in Verilator or in GHDL. Times are in picoseconds.
class RtlEngine {
 public:
  RtlEngine() = default;
  RtlEngine(const RtlEngine&) = delete;
  RtlEngine& operator=(const RtlEngine&) = delete;
  /// Runs the RTL's final blocks, and completes the waves.
  virtual ~RtlEngine() = default;

  /// The inputs take their values `at` a time, and the outputs are those of `until`, which matters
  /// only to a design with delays. Gives null, or why the RTL has stopped.
  virtual const char* eval(std::uint64_t at, std::uint64_t until) = 0;
  virtual void check_assertions(bool on) = 0;
  virtual void dump(std::uint64_t /*time*/) {}

  /// With the pins.
  Outline outline;
  /// The first failed assertion that did not count, since they were off.
  std::string excused;
};

/// A design that is ready to run. Any number of RtlInstances can share one.
class Plugin {
 public:
  /// Takes the plug-in from the cache, and builds it first if it is not there. Only one built with
  /// `trace` can write waves. Throws an InputError if it cannot be built.
  static std::shared_ptr<Plugin> load(const RtlDesign& design, bool trace);
  /// Puts the files that building it reads in the InputLog, and builds nothing. Throws as `load`.
  static void survey(const RtlDesign& design);
  /// Makes the compiler's checks, and builds nothing. Throws as `load`.
  static Outline inspect(const RtlDesign& design);

  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  virtual ~Plugin() = default;

  /// Waves go to `fst_file` unless it is empty. Throws an InputError.
  [[nodiscard]] virtual std::unique_ptr<RtlEngine> start(std::uint32_t seed,
                                                         const std::string& fst_file) const = 0;
  /// Whether time passes in it, so that inputs must change before a clock does.
  [[nodiscard]] virtual bool has_delays() const { return false; }

  /// Identifies the sources, parameters, defines and tools, wherever the sources lie. Waves make no
  /// difference to it.
  [[nodiscard]] const std::string& hash() const { return hash_; }
  [[nodiscard]] const RtlDesign& design() const { return design_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }

 protected:
  explicit Plugin(const RtlDesign& design) : design_(design), sources_(design) {}
  void set_hash(std::string hash) { hash_ = std::move(hash); }

 private:
  RtlDesign design_;
  Sources sources_;
  std::string hash_;
};

}  // namespace pqvp
