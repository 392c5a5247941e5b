#pragma once

#include <csignal>

namespace pqvp {

/// While it lives, Ctrl-C and SIGTERM are held, so that a run can say where it stands first.
class StopSignals {
 public:
  StopSignals() {
    handle_with([](int number) { arrived = number; });
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    handle_with(SIG_DFL);
    if (held()) std::raise(arrived);
  }

  [[nodiscard]] static bool held() { return arrived != 0; }

 private:
  static void handle_with(void (*handler)(int)) {
    for (const int number : {SIGINT, SIGTERM}) {
      if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
    }
  }

  static inline volatile std::sig_atomic_t arrived = 0;
};

}  // namespace pqvp
