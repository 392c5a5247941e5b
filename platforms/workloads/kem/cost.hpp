#pragma once

#include <array>
#include <optional>
#include <string>

#include "models/accelerators/shell/job_request.hpp"
#include "models/cpu/gauges.hpp"
#include "models/kernel/statistics.hpp"

namespace pqvp::kem {

inline constexpr std::array<const char*, 9> part_names{"hashing",    "sampling",    "packing",
                                                       "transforms", "multiplying", "inverting",
                                                       "waiting",    "driver",      "other"};

/// What a device has done, in its own cycles.
struct DeviceWork {
  std::int64_t jobs = 0, busy = 0, core = 0, compute = 0;

  static DeviceWork of(const JobTotals& totals);
};

/// What has been spent so far, or between two moments.
struct Spent {
  ActivityClock::Totals activities{};
  DeviceWork device, keccak;

  [[nodiscard]] std::int64_t cycles() const;
  /// Adds what was spent from `before` until `after`.
  void add(const Spent& before, const Spent& after);
};

/// Mean CPU cycles of an operation. The parts add up to `cycles` exactly.
struct Split {
  double cycles = 0;
  std::array<double, part_names.size()> parts{};
};

/// What the runs of one operation have cost.
class Cost {
 public:
  /// Which figures apply.
  struct Context {
    double cpu_hertz = 0;
    bool multiplier = false;
    bool coprocessor = false;
    std::optional<Split> software;
  };

  /// `compared` if the software baseline runs the same inputs.
  void add(const Spent& before, const Spent& after, std::int64_t loading_cycles, bool compared);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] Split split() const;
  void report(Statistics& out, const std::string& prefix, const Context& context) const;

 private:
  [[nodiscard]] double mean(std::int64_t total) const;

  Spent all_, compared_;
  std::int64_t count_ = 0, compared_count_ = 0;
  std::int64_t least_ = 0, most_ = 0;
  std::int64_t loading_cycles_ = 0;
};

}  // namespace pqvp::kem
