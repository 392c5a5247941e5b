#pragma once

#include <chrono>
#include <ctime>

namespace pqvp {

/// Adds up the process's CPU time between each `start` and `stop`.
class Stopwatch {
 public:
  void start() {
    started_ = now();
    running_ = true;
  }
  void stop() {
    if (running_) total_ += now() - started_;
    running_ = false;
  }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(total_).count(); }

 private:
  static std::chrono::nanoseconds now() {
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  std::chrono::nanoseconds started_{};
  std::chrono::nanoseconds total_{};
  bool running_ = false;
};

}  // namespace pqvp
