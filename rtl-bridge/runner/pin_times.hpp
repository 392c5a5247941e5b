#pragma once

#include "rtl-bridge/runner/rtl_runner.hpp"

namespace pqvp {

/// Splits a block's time into phases, as far as its pins tell them. It computes while its idle
/// signal is low or, if it has none, from a register write to the interrupt that follows.
class PinTimes {
 public:
  explicit PinTimes(bool has_idle) : has_idle_(has_idle) {}

  void count(const RtlRunner::Activity& now) {
    const bool written = now.access != nullptr && now.access->write;
    if (written) {
      armed_ = true;
      unclaimed_ = unclaimed_reads_ = {};
    }
    if (written || now.fetching) {
      load_ += one_cycle;
    } else if (now.moving) {
      output_ += one_cycle;
    } else if (has_idle_ && now.busy) {
      compute_ += one_cycle;
    } else {
      unclaimed_ += one_cycle;
      if (now.access == nullptr) return;
      output_ += one_cycle;
      unclaimed_reads_ += one_cycle;
    }
  }

  /// A block that is polled and then given more has done work that no interrupt marks.
  void on_access(const RegisterAccess& access) {
    if (access.write) {
      is_fed_ |= repeats_ >= 2;
    } else {
      repeats_ = std::exchange(last_read_, access.offset) == access.offset ? repeats_ + 1 : 0;
    }
  }

  void on_interrupt() {
    last_read_.reset();
    repeats_ = 0;
    is_unclear_ |= std::exchange(is_fed_, false);
    if (has_idle_ || !std::exchange(armed_, false)) return;
    interrupted_ = true;
    compute_ += unclaimed_;
    output_ = output_ - unclaimed_reads_;  // They were polls.
  }

  [[nodiscard]] Cycles load() const { return load_; }
  /// If not, a poll cannot be told from the read of an output, and the two below mean nothing.
  [[nodiscard]] bool knows_compute() const { return has_idle_ || (interrupted_ && !is_unclear_); }
  [[nodiscard]] Cycles compute() const { return compute_; }
  [[nodiscard]] Cycles output() const { return output_; }

 private:
  bool has_idle_;
  bool armed_ = false;
  bool interrupted_ = false;
  std::optional<std::uint32_t> last_read_;
  unsigned repeats_ = 0;  ///< of that read
  bool is_fed_ = false;   ///< since the last interrupt
  bool is_unclear_ = false;
  Cycles load_, compute_, output_;
  Cycles unclaimed_, unclaimed_reads_;  ///< since the last write
};

}  // namespace pqvp
