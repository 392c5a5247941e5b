#pragma once

#include <string>
#include <vector>

#include "rtl-bridge/plugin/design.hpp"
#include "rtl-bridge/plugin/outline.hpp"
#include "rtl-bridge/plugin/sources.hpp"

namespace pqvp {

/// The faults that Verilator can see in a design, and would let pass.
class Findings {
 public:
  /// The name under which Verilator must be given `checks`.
  static constexpr const char* checks_file = "pqvp-checks.sv";

  /// Both must outlive it.
  Findings(const RtlDesign& design, const Sources& sources) : design_(design), sources_(sources) {}

  /// For Verilator. They say all that is waived of the compiler's rules.
  [[nodiscard]] std::vector<std::string> options() const;
  /// SystemVerilog that does not elaborate if a parameter's type has changed its value.
  [[nodiscard]] std::string checks() const;

  /// What to say of a design that Verilator has refused.
  [[nodiscard]] std::string refusal(const std::string& printed) const;
  /// Throws an InputError for a warning that is a fault, and notes the lesser ones in `outline`.
  /// `found` are the aliases of the files that were read beyond the listed ones.
  void judge(const std::string& printed, const std::vector<std::string>& found,
             Outline& outline) const;

 private:
  [[nodiscard]] const std::string& module() const {
    return design_.inner.empty() ? design_.top : design_.inner;
  }
  [[nodiscard]] const RtlDesign::Texts& parameters() const {
    return design_.inner.empty() ? design_.parameters : design_.inner_parameters;
  }
  [[noreturn]] void refuse(const std::vector<std::string>& faults, std::string_view rule) const;

  const RtlDesign& design_;
  const Sources& sources_;
};

}  // namespace pqvp
