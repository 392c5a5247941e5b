#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "models/kernel/cycles.hpp"
#include "rtl-bridge/plugin/waivers.hpp"

namespace pqvp {

/// The message names the interface, the signal, the cycle and the rule.
class ProtocolViolation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a monitor tells of a broken rule.
class Referee {
 public:
  /// For what the bridge could not carry out, and what only the bridge could get wrong.
  static constexpr std::string_view no_waiver{};

  Referee(std::string interface, const char* protocol, Waivers waived)
      : interface_(std::move(interface)), protocol_(protocol), waived_(std::move(waived)) {}

  void begin(Cycles cycle) { cycle_ = cycle; }

  /// Throws a ProtocolViolation, unless the rule is waived.
  template <typename... Args>
  [[gnu::cold, gnu::noinline]] void broken(std::string_view rule,
                                           fmt::format_string<Args...> format,
                                           Args&&... args) const {
    if (waived_.has(rule)) return;
    throw ProtocolViolation(fmt::format("{}: {} violation in cycle {}: {}{}", interface_, protocol_,
                                        cycle_.count(),
                                        fmt::format(format, std::forward<Args>(args)...),
                                        rule.empty() ? "" : waived_.advice(rule)));
  }

 private:
  std::string interface_;
  const char* protocol_;
  Waivers waived_;
  Cycles cycle_;
};

}  // namespace pqvp
