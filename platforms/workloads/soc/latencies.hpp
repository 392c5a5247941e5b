#pragma once

#include <array>
#include <map>
#include <systemc>
#include <vector>

#include "models/kernel/statistics.hpp"

namespace pqvp::soc {

/// The mean, median and 99th percentile of any number of latencies, in bounded memory.
class Latencies {
 public:
  static constexpr std::int64_t batches = 10;

  /// If `expected` many will come from each of the `pools`, it also gives confidence intervals.
  explicit Latencies(std::int64_t expected = 0, std::int64_t pools = 1)
      : batch_size_(expected * pools / batches), pools_(pools) {}

  void add(const sc_core::sc_time& latency);
  /// `load` is the rate over the capacity.
  void report(Statistics& out, double load) const;
  /// Whether a batch is long enough to outlast a backlog. If not, the intervals would be too
  /// narrow.
  [[nodiscard]] bool has_intervals(double load) const;
  /// Half the width of the mean's interval, over the mean; 0 if there is none.
  [[nodiscard]] double uncertainty() const;

 private:
  using Figures = std::array<double, 3>;  ///< in ns

  /// Each bucket is at most 1/4096 wide, and stands for the longest latency in it.
  class Histogram {
   public:
    void add(std::uint64_t ticks);
    [[nodiscard]] Figures figures() const;
    [[nodiscard]] std::int64_t count() const { return count_; }

   private:
    struct Bucket {
      std::int64_t count = 0;
      std::uint64_t longest = 0;
    };

    [[nodiscard]] std::uint64_t percentile(std::int64_t percent) const;

    std::map<std::uint64_t, Bucket> buckets_;
    std::int64_t count_ = 0;
    double sum_ = 0;
  };

  [[nodiscard]] Figures intervals() const;

  std::int64_t batch_size_;
  std::int64_t pools_;
  Histogram all_;
  Histogram batch_;
  std::vector<Figures> of_batches_;
};

}  // namespace pqvp::soc
