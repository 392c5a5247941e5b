#pragma once

#include <deque>

#include "platforms/devices/processor.hpp"
#include "platforms/workloads/soc/measurement.hpp"

namespace pqvp::soc {

/// Decides when each pool has a request waiting, and which of them are measured.
///
/// With no rate, one always waits. With a rate, the run first finds what the system can hold: all
/// pools are kept full, but none gets far ahead of the slowest. If that is more than the rate,
/// requests then arrive at random. Only the next arrival is kept, however many wait.
class Load final : public sc_core::sc_module {
 public:
  struct Queue {
    Client client;
    Random random;
    std::optional<Measurement> measurement;
    sc_core::sc_time arrival;  ///< of the first request that no device has
    bool hungry = false;       ///< the firmware has asked in vain, and waits for the doorbell
  };

  /// `quota` is of each device or, with a rate, of each pool.
  Load(const sc_core::sc_module_name& name, std::vector<Client> clients, Processor& processor,
       double rate, std::int64_t quota, std::uint32_t coalesce);

  /// Gives a member a request, if one waits.
  bool take(Queue& queue, std::size_t member);
  /// Its oldest request has ended.
  void end(Queue& queue, std::size_t member);

  [[nodiscard]] std::deque<Queue>& queues() { return queues_; }
  [[nodiscard]] const std::deque<Queue>& queues() const { return queues_; }
  [[nodiscard]] bool has_measured() const { return stage_ == Stage::over; }
  [[nodiscard]] bool is_over() const { return has_measured() && held_ == 0; }
  /// The pool with the oldest request by number. The others keep the CPU running while it hangs.
  [[nodiscard]] const Client& slowest() const;
  [[nodiscard]] std::int64_t progress() const;
  /// Requests a second for each pool; 0 until it is known.
  [[nodiscard]] double capacity() const { return capacity_; }
  /// The rate over that; 0 without a rate.
  [[nodiscard]] double offered() const { return capacity_ != 0 ? rate_ / capacity_ : 0; }
  [[nodiscard]] bool is_overloaded() const { return capacity_ != 0 && rate_ >= capacity_; }
  [[nodiscard]] const Latencies& latencies() const { return latencies_; }
  [[nodiscard]] double cpu_share() const;

 private:
  SC_HAS_PROCESS(Load);

  enum class Stage : std::uint8_t { full, arriving, over };

  /// When a pool's next request is there, if that is known.
  [[nodiscard]] std::optional<sc_core::sc_time> next_of(const Queue& queue) const;
  void draw_arrival(Queue& queue) const;
  void end_stage(const Queue& last);
  void ring_doorbell();

  Processor& processor_;
  double rate_;
  std::int64_t quota_;
  std::deque<Queue> queues_;
  Stage stage_ = Stage::full;
  std::int64_t lead_ = 0;  ///< requests by which a pool may be ahead, while all are kept full
  std::int64_t held_ = 0;
  sc_core::sc_time empty_until_;  ///< the last time that no device had a request
  double capacity_ = 0;
  Latencies latencies_;
  std::optional<Cpu::Counts> first_counts_;
  Cpu::Counts last_counts_;
  sc_core::sc_event due_;
};

}  // namespace pqvp::soc
