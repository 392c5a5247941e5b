#pragma once

#include <cstdint>
#include <cstring>
#include <numeric>
#include <systemc>

#include "models/kernel/cycles.hpp"

namespace pqvp {

// `sc_time_stamp` and `sc_time::from_value` without a call into the library. A burst needs dozens.
[[gnu::always_inline]] inline const sc_core::sc_time& kernel_time() {
  static const sc_core::sc_time& time = sc_core::sc_time_stamp();
  return time;
}
inline sc_core::sc_time time_of(std::uint64_t ticks) {
  sc_core::sc_time time;
  static_assert(sizeof time == sizeof ticks);
  std::memcpy(static_cast<void*>(&time), &ticks, sizeof ticks);
  return time;
}

/// A clock as arithmetic: it converts between cycles and time, and raises no events.
///
/// Edge k is at k / frequency, rounded down to the kernel's resolution. It is never summed from a
/// rounded period, so it does not drift. Set the time resolution before making a clock.
class Clock {
 public:
  explicit Clock(std::uint64_t hertz) : hertz_(hertz) {
    const std::uint64_t second = sc_core::sc_time(1, sc_core::SC_SEC).value();
    const std::uint64_t common = std::gcd(second, hertz);
    ticks_ = second / common;
    cycles_ = hertz / common;
    reciprocal_ = UINT64_MAX / ticks_;
  }

  [[nodiscard]] std::uint64_t hertz() const { return hertz_; }

  /// When `cycle` begins, which is also how long that many cycles last.
  [[nodiscard]] sc_core::sc_time edge(Cycles cycle) const { return time_of(edge_ticks(cycle)); }

  /// The first cycle that begins at or after `time`.
  [[nodiscard]] Cycles cycle_from(const sc_core::sc_time& time) const {
    return cycle_from_ticks(time.value());
  }

  /// The cycle in which `time` lies.
  [[nodiscard]] Cycles cycle_at(const sc_core::sc_time& time) const {
    return cycle_from_ticks(time.value() + 1) - one_cycle;
  }

  /// The cycle in which edge `cycle` of `other` lies.
  [[nodiscard]] Cycles cycle_at(const Clock& other, Cycles cycle) const {
    if (hertz_ == other.hertz_) return cycle;
    return cycle_from_ticks(other.edge_ticks(cycle) + 1) - one_cycle;
  }

  /// So many cycles are a whole number of `other`'s, and keep the rounding of both as it is.
  [[nodiscard]] Cycles common_period(const Clock& other) const {
    if (hertz_ == other.hertz_) return one_cycle;
    const std::uint64_t repeats_a_second = std::gcd(hertz_ / cycles_, other.hertz_ / other.cycles_);
    return Cycles{static_cast<std::int64_t>(hertz_ / repeats_a_second)};
  }

  /// How long from the kernel's time until `cycle` begins, which must not be in the past.
  [[nodiscard]] sc_core::sc_time until(Cycles cycle) const { return edge(cycle) - kernel_time(); }

 private:
  using Wide = __uint128_t;

  [[nodiscard]] std::uint64_t edge_ticks(Cycles cycle) const {
    const auto k = static_cast<std::uint64_t>(cycle.count());
    return cycles_ == 1 ? k * ticks_ : static_cast<std::uint64_t>(Wide{k} * ticks_ / cycles_);
  }

  [[nodiscard]] Cycles cycle_from_ticks(std::uint64_t time) const {
    if (cycles_ == 1) return Cycles{static_cast<std::int64_t>(whole_periods(time + ticks_ - 1))};
    return Cycles{static_cast<std::int64_t>((Wide{time} * cycles_ + ticks_ - 1) / ticks_)};
  }

  /// `time / ticks_`, which every register access needs thrice. The estimate is at most one short.
  [[nodiscard]] std::uint64_t whole_periods(std::uint64_t time) const {
    const auto estimate = static_cast<std::uint64_t>(Wide{time} * reciprocal_ >> 64U);
    return estimate + (time - (estimate * ticks_) >= ticks_ ? 1 : 0);
  }

  std::uint64_t hertz_;
  // `cycles_` cycles last exactly `ticks_` ticks of the kernel.
  std::uint64_t ticks_;
  std::uint64_t cycles_;
  std::uint64_t reciprocal_;  ///< of `ticks_`, in units of 2^-64
};

}  // namespace pqvp
