#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "platforms/devices/digest.hpp"
#include "platforms/devices/native_block.hpp"
#include "platforms/machine/stopwatch.hpp"
#include "platforms/workloads/operands.hpp"

namespace pqvp {

/// Runs products on one multiplier through the C driver, and checks each against a product
/// of its own. It works in batches: make the operands, run them, check them. The
/// queue stays full from one batch to the next.
class ProductRun {
 public:
  struct Plan {
    pqvp_product_service offer{};
    std::int64_t jobs = 0;
    std::int64_t sum = 1;    ///< products in a row that are added up in the core
    std::int64_t round = 1;  ///< jobs after which the sums and the rings repeat
    std::int64_t queue = 1;  ///< jobs that the device is given at once
    bool interrupts = true;
    BlockDriver* driver = nullptr;    ///< a user's, in place of the shell's jobs
    const BusBlock* block = nullptr;  ///< that driver's
    std::span<std::uint8_t> memory;   ///< for that: the contents of the constructor's window
    const pqvp_ring* largest_ring = nullptr;
    /// Called for job 0, 1, and so on.
    std::function<Operands(std::int64_t)> operands;
    /// Hears each result that was right.
    std::function<void(std::span<const std::uint16_t>)> on_result;
  };

  struct Mismatch {
    std::int64_t job;
    std::int64_t coefficient;
    std::int64_t expected;
    std::int64_t got;
  };

  /// Takes its buffers from the bottom of `memory`, and at most 1 / `sharers` of it.
  ProductRun(std::string device, Plan plan, Window& memory, std::size_t sharers,
             Stopwatch& stopwatch);

  /// The native driver's program. A wrong product or an error status ends the simulation.
  void run(NativeDriver& native);

  [[nodiscard]] const std::string& device() const { return device_; }
  [[nodiscard]] std::int64_t jobs_done() const { return jobs_done_; }
  [[nodiscard]] bool finished() const { return jobs_done_ == plan_.jobs; }
  /// When the driver was open, and when the last job so far had ended.
  [[nodiscard]] double began_s() const { return began_.to_seconds(); }
  [[nodiscard]] double ended_s() const { return ended_.to_seconds(); }
  /// When the first round of jobs, which also sets up the registers, had ended.
  [[nodiscard]] double warm_s() const { return warm_.to_seconds(); }
  /// Of the coefficients of all results.
  [[nodiscard]] std::uint64_t digest() const { return digest_.value(); }
  [[nodiscard]] const std::optional<Mismatch>& mismatch() const { return mismatch_; }

 private:
  struct Prepared {
    Operands operands;
    pqvp_job job;
  };

  [[nodiscard]] pqvp_ring layout_of(const pqvp_ring* ring) const {
    return as_laid_out(*ring, plan_.driver != nullptr);
  }
  pqvp_status open(NativeDriver& native);
  pqvp_status multiply_on_block(const Prepared& prepared);
  void run_batch(NativeDriver& native);
  void end_job(NativeDriver& native, pqvp_status status);
  void require_traffic(NativeDriver& native);
  void prepare_batch(NativeDriver& native);
  void check_batch(NativeDriver& native);
  void require(NativeDriver& native, pqvp_status status) const;

  std::string device_;
  Plan plan_;
  Stopwatch& stopwatch_;
  std::uint32_t scratch_ = 0;  ///< a driver's, below the buffers
  std::uint32_t base_ = 0;
  std::uint32_t stride_ = 0;  ///< from one buffer to the next
  std::int64_t batch_jobs_ = 0;

  pqvp_accelerator handle_{};
  std::optional<NativeBlock> block_;
  std::deque<Prepared> batch_;       ///< from the first job that has not been checked
  std::vector<std::uint8_t> bytes_;  ///< of one buffer, on their way to or from memory
  std::vector<std::uint16_t> expected_;
  std::vector<std::uint16_t> result_;
  std::int64_t jobs_checked_ = 0;
  std::int64_t jobs_done_ = 0;
  std::int64_t jobs_started_ = 0;
  std::int64_t least_bytes_ = 0;  ///< that the products so far could be packed into
  sc_core::sc_time began_;
  sc_core::sc_time warm_;
  sc_core::sc_time ended_;
  Digest digest_;
  std::optional<Mismatch> mismatch_;
};

}  // namespace pqvp
