#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>

namespace pqvp {

/// Ends a semihosting call as failed. It never leaves `Semihosting::call`.
class CallError : public std::runtime_error {
 public:
  /// `warning` is for the user. It is empty where the program would meet the same on any host.
  explicit CallError(int host_errno, const std::string& warning = "")
      : std::runtime_error(warning), host_errno_(host_errno) {}

  [[nodiscard]] int host_errno() const { return host_errno_; }

 private:
  int host_errno_;
};

/// Gives the result of a system call, unless it failed.
template <typename Number>
Number checked(Number result) {
  if (result < 0) throw CallError(errno);
  return result;
}

}  // namespace pqvp
