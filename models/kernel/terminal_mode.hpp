#pragma once

#include <sys/types.h>

namespace pqvp {

/// While it lives, a terminal can pass on each key at once, and without echo. A second process puts
/// the terminal's settings back, so that happens even if this one is killed.
class TerminalMode {
 public:
  explicit TerminalMode(int terminal);
  TerminalMode(const TerminalMode&) = delete;
  TerminalMode& operator=(const TerminalMode&) = delete;
  ~TerminalMode();

  /// Ctrl-C and Ctrl-Z still act. A shell undoes this while the run is suspended, so call it often.
  void pass_keys() const;

 private:
  int terminal_;
  int alive_ = -1;  ///< a pipe, whose closing the restorer waits for
  pid_t restorer_ = -1;
};

}  // namespace pqvp
