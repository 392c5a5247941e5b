#pragma once

#include <chrono>
#include <condition_variable>
#include <systemc>
#include <thread>

namespace pqvp {

/// Raises a kernel event once so much real time has passed since the simulation began.
class WallClock final : public sc_core::sc_prim_channel {
 public:
  explicit WallClock(std::chrono::nanoseconds limit) : limit_(limit) {}

  [[nodiscard]] const sc_core::sc_event& expired() const { return expired_; }

 private:
  void start_of_simulation() override {
    timer_ = std::jthread([this](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, stop, limit_, [] { return false; });
      if (!stop.stop_requested()) async_request_update();
    });
  }
  void update() override { expired_.notify(sc_core::SC_ZERO_TIME); }

  std::chrono::nanoseconds limit_;
  sc_core::sc_event expired_;
  std::jthread timer_;
};

}  // namespace pqvp
