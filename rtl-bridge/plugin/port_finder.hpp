#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "rtl-bridge/plugin/instance.hpp"

namespace pqvp {

/// A port that an interface may have.
struct Signal {
  /// The last is used only if the manifest names its port.
  enum Need { required, optional, if_named };

  /// Its name in a manifest and then the others that designs give it, with spaces between.
  std::string_view names;
  Direction direction;
  Need need = required;
  unsigned width = 0;  ///< in bits; 0 where the design chooses

  [[nodiscard]] std::string name() const { return std::string(names.substr(0, names.find(' '))); }
};

/// Finds the ports of one interface under the usual spellings of their names: in either letter
/// case, and with or without a mark of their direction. Whatever does not fit throws an InputError
/// with its file and line.
class PortFinder {
 public:
  /// `purpose` is what needs the ports, such as "an APB slave". `renamed` has whole names of ports,
  /// by signal.
  PortFinder(const RtlInstance& instance, std::string purpose, std::string prefix = {},
             std::map<std::string, std::string> renamed = {})
      : instance_(instance),
        purpose_(std::move(purpose)),
        prefix_(std::move(prefix)),
        renamed_(std::move(renamed)) {}

  /// Takes the port for the bridge. The Pin is absent if the design lacks an optional one, or if
  /// that is tied.
  [[nodiscard]] Pin bind(const Signal& signal) const;
  /// Null if there is none. It may have the wrong direction.
  [[nodiscard]] const RtlPort* find(const Signal& signal) const;
  /// For messages.
  [[nodiscard]] std::string name_of(const Signal& signal) const;
  /// The interface's own name, or `otherwise` if its ports have no prefix.
  [[nodiscard]] std::string title(const std::string& otherwise) const;
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] const RtlInstance& rtl() const { return instance_; }

  [[noreturn]] void refuse_width(const Signal& signal, const std::string& needed) const;

 private:
  /// Those with the signal's own name and direction come first.
  [[nodiscard]] std::vector<std::string> spellings(const Signal& signal, Direction mark) const;

  const RtlInstance& instance_;
  std::string purpose_;
  std::string prefix_;
  std::map<std::string, std::string> renamed_;
  mutable std::set<const RtlPort*> own_;  ///< those that it has bound
};

}  // namespace pqvp
