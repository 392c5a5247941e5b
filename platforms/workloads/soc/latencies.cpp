#include "platforms/workloads/soc/latencies.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace pqvp::soc {
namespace {

constexpr int kept_bits = 13;
/// Student's t for 95%, with nine degrees of freedom.
constexpr double t_of_ten_batches = 2.262;

}  // namespace

void Latencies::Histogram::add(std::uint64_t ticks) {
  const int dropped = std::max(0, static_cast<int>(std::bit_width(ticks)) - kept_bits);
  Bucket& bucket = buckets_[ticks >> dropped << dropped];
  ++bucket.count;
  bucket.longest = std::max(bucket.longest, ticks);
  ++count_;
  sum_ += static_cast<double>(ticks);
}

/// By nearest rank.
std::uint64_t Latencies::Histogram::percentile(std::int64_t percent) const {
  std::int64_t rank = ((count_ * percent) + 99) / 100;
  for (const auto& [shortest, bucket] : buckets_) {
    rank -= bucket.count;
    if (rank <= 0) return bucket.longest;
  }
  return 0;
}

Latencies::Figures Latencies::Histogram::figures() const {
  if (count_ == 0) return {};
  const auto per_ns = static_cast<double>(sc_core::sc_time(1, sc_core::SC_NS).value());
  return {sum_ / static_cast<double>(count_) / per_ns, static_cast<double>(percentile(50)) / per_ns,
          static_cast<double>(percentile(99)) / per_ns};
}

void Latencies::add(const sc_core::sc_time& latency) {
  all_.add(latency.value());
  if (batch_size_ == 0 || std::ssize(of_batches_) == batches) return;
  batch_.add(latency.value());
  if (batch_.count() == batch_size_) of_batches_.push_back(std::exchange(batch_, {}).figures());
}

/// Neighbours in a queue wait alike, so the spread is that of long runs of them.
Latencies::Figures Latencies::intervals() const {
  Figures halves{};
  const Figures whole = all_.figures();
  for (std::size_t i = 0; i < halves.size(); ++i) {
    double squares = 0;
    for (const Figures& batch : of_batches_) squares += std::pow(batch.at(i) - whole.at(i), 2);
    halves.at(i) = t_of_ten_batches * std::sqrt(squares / (batches - 1) / batches);
  }
  return halves;
}

/// It goes by the load, since a rule on the sample would keep just the runs that saw no backlog.
bool Latencies::has_intervals(double load) const {
  constexpr double backlogs_in_a_batch =
      10;  // each lasts about 1 / (1 - load)^2 of a pool's requests
  return std::ssize(of_batches_) == batches &&
         static_cast<double>(batch_size_) * std::pow(1 - load, 2) >=
             backlogs_in_a_batch * static_cast<double>(pools_);
}

double Latencies::uncertainty() const {
  return std::ssize(of_batches_) == batches ? intervals()[0] / all_.figures()[0] : 0;
}

void Latencies::report(Statistics& out, double load) const {
  const auto [mean, median, p99] = all_.figures();
  out.insert(out.end(), {{"latency_mean_ns", mean, "ns",
                          "From a request's arrival until the firmware has seen its end, over all "
                          "pools. None in overload."},
                         {"latency_median_ns", median, "ns", "The same, by nearest rank."},
                         {"latency_p99_ns", p99, "ns", "The same at the 99th percentile."}});
  if (all_.count() != 0 && !has_intervals(load)) return;
  const auto [of_mean, of_median, of_p99] = intervals();
  out.insert(out.end(), {{"latency_mean_ci_ns", of_mean, "ns",
                          "With a rate: half the width of the mean's 95% confidence interval."},
                         {"latency_median_ci_ns", of_median, "ns", "The same for the median."},
                         {"latency_p99_ci_ns", of_p99, "ns", "The same for the 99th percentile."}});
}

}  // namespace pqvp::soc
