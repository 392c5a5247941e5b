#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace pqvp {

/// Why a simulation could not go on.
enum class Failure {
  wrong_result,        ///< an output differs from its independent check
  rtl_failure,         ///< $fatal, $stop, $finish or a failed assertion in the RTL
  protocol_violation,  ///< a TLM base-protocol or AXI rule was broken
  device_error,        ///< an accelerator ended a job with an error status
  firmware_failure,    ///< it exited with a code other than 0
  driver_misuse,
  hang,  ///< no progress
  time_limit,
  internal_error,
};

/// Whether the run was only given up, with nothing found to be wrong.
constexpr bool is_limit(Failure failure) {
  return failure == Failure::hang || failure == Failure::time_limit;
}

/// The result's `status` for a failure.
std::string_view status_name(Failure failure);

/// Ends the simulation from inside a process. `sc_start` then throws.
[[noreturn]] void fail(Failure failure, const std::string& message);

struct FailureReport {
  Failure failure;
  std::string message;
};

/// Recovers what `fail` was given from the exception that `sc_start` threw.
FailureReport explain(const std::exception& thrown);

}  // namespace pqvp
