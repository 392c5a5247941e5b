#pragma once

#include <array>
#include <string>

#include "models/cpu/gauges.hpp"
#include "models/kernel/statistics.hpp"
#include "platforms/devices/platform.hpp"

namespace pqvp::schemes {

inline constexpr std::array<const char*, 9> part_names{"hashing",    "sampling",    "packing",
                                                       "transforms", "multiplying", "inverting",
                                                       "waiting",    "driver",      "other"};

/// What has been spent so far, or between two moments.
struct Spent {
  ActivityClock::Totals activities{};
  DeviceWork device, keccak;

  [[nodiscard]] std::int64_t cycles() const;
  /// Adds what was spent from `before` until `after`.
  void add(const Spent& before, const Spent& after);
};

/// What the runs of one operation have cost.
class Cost {
 public:
  /// The firmware asked for it at `asked`, and it ran from `begun` until `ended`. `compared` if
  /// the software baseline runs the same inputs.
  void add(const Spent& asked, const Spent& begun, const Spent& ended, bool compared);

  /// With the sums under `compared`, from which the `pqvp` command makes the speed-ups.
  void report(Statistics& out, const std::string& prefix, double cpu_hertz, bool multiplier) const;
  /// All the statistics that a result may then have.
  static void describe(Statistics& out, const std::string& prefix);

 private:
  [[nodiscard]] double mean(std::int64_t total) const;
  /// They add up to the mean cycles exactly.
  [[nodiscard]] std::array<double, part_names.size()> split() const;

  Spent all_, compared_, preparing_;
  std::int64_t count_ = 0, compared_count_ = 0;
  std::int64_t least_ = 0, most_ = 0;
};

}  // namespace pqvp::schemes
