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

/// Of a figure that differs from run to run.
struct Spread {
  std::int64_t count = 0, least = 0, most = 0;
  double mean = 0;
  double squares = 0;  ///< the sum of the squared distances from the mean

  void add(std::int64_t value);
};

/// What the runs of one operation have cost.
class Cost {
 public:
  /// The firmware asked for it at `asked`, and it ran from `begun` until `ended`. `compared` if
  /// the software baseline runs the same inputs.
  void add(const Spent& asked, const Spent& begun, const Spent& ended, bool compared);
  /// Of a run that has made a signature.
  void add_rounds(std::int64_t rounds) { rounds_.add(rounds); }
  [[nodiscard]] const Spread& rounds() const { return rounds_; }

  /// With the sums under `compared`, from which the `pqvp` command makes the speed-ups.
  void report(Statistics& out, const std::string& prefix, double cpu_hertz, bool multiplier,
              double expected_rounds) const;
  /// All the statistics that a result may then have.
  static void describe(Statistics& out, const std::string& prefix, bool with_rounds);

 private:
  [[nodiscard]] double mean(std::int64_t total) const;
  /// They add up to the mean cycles exactly.
  [[nodiscard]] std::array<double, part_names.size()> split() const;

  Spent all_, compared_, preparing_;
  std::int64_t compared_count_ = 0;
  Spread cycles_, rounds_;
};

}  // namespace pqvp::schemes
