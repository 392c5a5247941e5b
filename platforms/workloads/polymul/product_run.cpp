#include "platforms/workloads/polymul/product_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/kernel/failure.hpp"
#include "models/kernel/input_error.hpp"
#include "platforms/devices/block_driver.hpp"
#include "platforms/firmware/drivers/pqvp_multiplier.h"
#include "platforms/workloads/fourier_product.hpp"

namespace pqvp {
namespace {

constexpr std::uint32_t buffers_per_job = 4;
constexpr std::int64_t largest_batch = 64;

void transfer(NativeDriver& native, tlm::tlm_command command, std::uint32_t address,
              std::span<std::uint8_t> bytes) {
  if (native.debug(command, address, bytes) != bytes.size()) {
    fail(Failure::internal_error, fmt::format("no memory answers at {:#x}", address));
  }
}

}  // namespace

ProductRun::ProductRun(std::string device, Plan plan, Window& memory, std::size_t sharers,
                       Stopwatch& stopwatch)
    : device_(std::move(device)), plan_(std::move(plan)), stopwatch_(stopwatch) {
  // Aligned to its size, no buffer crosses a 4 KiB boundary, so all jobs have the same bursts.
  const pqvp_ring largest = layout_of(plan_.largest_ring);
  stride_ = std::bit_ceil(pqvp_large_bytes(&largest));
  bytes_.resize(stride_);
  const std::uint64_t alignment = plan_.driver != nullptr ? 4096 : stride_;
  const std::uint64_t scratch = (memory.base + alignment - 1) / alignment * alignment;
  const std::uint64_t base = scratch + (plan_.driver != nullptr ? PQVP_SCRATCH_BYTES : 0);
  const std::uint64_t end = memory.base + memory.size;
  const std::uint64_t job_bytes = std::uint64_t{buffers_per_job} * stride_;
  const auto fitting = base < end ? (end - base) / sharers / job_bytes : 0;
  batch_jobs_ = std::min(static_cast<std::int64_t>(fitting), largest_batch);
  // With one set of buffers to spare, the driver writes new addresses for every job.
  if (const std::int64_t smallest_batch = plan_.queue + 1; batch_jobs_ < smallest_batch) {
    throw InputError(memory.name + ".size",
                     fmt::format("is too small: the buffers of {} need {} free, aligned bytes",
                                 device_, base - scratch + (smallest_batch * job_bytes)));
  }
  if (plan_.driver != nullptr) plan_.memory = plan_.memory.subspan(scratch - memory.base);
  scratch_ = static_cast<std::uint32_t>(scratch);
  base_ = static_cast<std::uint32_t>(base);
  memory.base = base + (batch_jobs_ * job_bytes);
  memory.size = end - memory.base;
}

pqvp_status ProductRun::open(NativeDriver& native) {
  if (plan_.driver == nullptr) {
    const pqvp_io io = native.io(plan_.interrupts);
    return pqvp_open(&handle_, &io);
  }
  block_.emplace(native, plan_.interrupts, plan_.memory, scratch_);
  const pqvp_driver& driver = plan_.driver->on_host();
  return driver.open != nullptr ? driver.open(&*block_) : PQVP_OK;
}

pqvp_status ProductRun::multiply_on_block(const Prepared& prepared) {
  const pqvp_job& job = prepared.job;
  const pqvp_status status = plan_.driver->on_host().multiply(
      &*block_, prepared.operands.ring, block_->at<std::uint16_t>(job.out.address),
      block_->at<std::int8_t>(job.in[0].address), block_->at<std::uint16_t>(job.in[1].address));
  if (status == PQVP_OK) ++plan_.driver->jobs;
  return status;
}

void ProductRun::run(NativeDriver& native) {
  require(native, open(native));
  began_ = ended_ = native.now();
  stopwatch_.stop();
  while (!finished()) {
    prepare_batch(native);
    stopwatch_.start();
    run_batch(native);
    stopwatch_.stop();
    check_batch(native);
    if (block_) require_traffic(native);
  }
  stopwatch_.start();
  native.synchronise();
}

void ProductRun::run_batch(NativeDriver& native) {
  for (auto next = batch_.begin() + (jobs_started_ - jobs_checked_); next != batch_.end(); ++next) {
    ++jobs_started_;
    if (block_) {
      end_job(native, multiply_on_block(*next));
      continue;
    }
    require(native, pqvp_enqueue(&handle_, &next->job));
    const std::int64_t to_leave = jobs_started_ == plan_.jobs ? 0 : plan_.queue - 1;
    while (jobs_started_ - jobs_done_ > to_leave) end_job(native, pqvp_wait(&handle_));
  }
}

void ProductRun::end_job(NativeDriver& native, pqvp_status status) {
  require(native, status);
  ended_ = native.now();
  if (++jobs_done_ == plan_.round) warm_ = ended_;
}

void ProductRun::require(NativeDriver& native, pqvp_status status) const {
  if (status == PQVP_OK) return;
  native.synchronise();  // so that the run ends at the same time whatever the quantum
  fail(Failure::device_error,
       fmt::format("{}, job {}: {}", device_, jobs_done_, pqvp_status_text(status)));
}

/// On the host a driver's instructions take no time, so one that multiplies would win any contest.
void ProductRun::require_traffic(NativeDriver& native) {
  const MasterTraffic dma = plan_.block->traffic();
  const std::int64_t moved =
      std::min(block_->bytes_written + dma.read.bytes, block_->bytes_read + dma.written.bytes);
  if (moved >= least_bytes_) return;
  native.synchronise();
  fail(
      Failure::device_error,
      fmt::format("{}: its driver moves too few bytes for the block to have done the products, and "
                  "under polymul a driver's own work takes no time; use the workload soc or kem",
                  device_));
}

void ProductRun::prepare_batch(NativeDriver& native) {
  for (auto job = jobs_started_; job < std::min(jobs_checked_ + batch_jobs_, plan_.jobs); ++job) {
    const auto address =
        static_cast<std::uint32_t>(base_ + (job % batch_jobs_ * buffers_per_job * stride_));
    Operands operands = plan_.operands(job);
    const pqvp_ring layout = layout_of(operands.ring);
    const pqvp_ring* const ring = &layout;
    const pqvp_operands at{address, address + stride_, address + (2 * stride_),
                           address + (3 * stride_)};
    std::span bytes = std::span(bytes_).first(pqvp_small_bytes(ring));
    pqvp_store_small(ring, bytes.data(), operands.small.data());
    transfer(native, tlm::TLM_WRITE_COMMAND, at.small, bytes);
    bytes = std::span(bytes_).first(pqvp_large_bytes(ring));
    pqvp_store_large(ring, bytes.data(), operands.large.data(), plan_.offer.large_top_first);
    transfer(native, tlm::TLM_WRITE_COMMAND, at.large, bytes);
    if (!operands.addend.empty()) {
      pqvp_store_large(ring, bytes.data(), operands.addend.data(), plan_.offer.large_top_first);
      transfer(native, tlm::TLM_WRITE_COMMAND, at.addend, bytes);
    }
    // A job that writes nothing must not pass on an old result, or on fresh memory's zeros.
    std::ranges::fill(bytes, 0xA5);
    transfer(native, tlm::TLM_WRITE_COMMAND, at.product, bytes);

    const bool first = job % plan_.sum == 0;
    const bool last = (job + 1) % plan_.sum == 0 || job + 1 == plan_.jobs;
    const auto flags = (first ? 0 : PQVP_ACCUMULATE) | (last ? 0 : PQVP_KEEP);
    const pqvp_job request = pqvp_product_job(&plan_.offer, ring, at, flags);
    batch_.push_back({std::move(operands), request});
  }
}

void ProductRun::check_batch(NativeDriver& native) {
  for (; jobs_checked_ < jobs_done_; ++jobs_checked_, batch_.pop_front()) {
    const std::int64_t job = jobs_checked_;
    const auto prepared = batch_.begin();
    const auto& [ring, small, large, addend] = prepared->operands;
    least_bytes_ += ring->n * static_cast<std::int64_t>(std::bit_width(ring->q) - 1) / 8;
    if (job % plan_.sum == 0) expected_ = addend;
    expected_.resize(ring->n);
    add_fourier_product(expected_, prepared->operands);
    if (prepared->job.out.bytes == 0) continue;

    const std::span bytes = std::span(bytes_).first(prepared->job.out.bytes);
    transfer(native, tlm::TLM_READ_COMMAND, prepared->job.out.address, bytes);
    result_.resize(ring->n);
    const pqvp_ring layout = layout_of(ring);
    pqvp_load_large(&layout, result_.data(), bytes.data(), plan_.offer.product_top_first);
    if (result_ != expected_) {
      const auto [want, got] = std::ranges::mismatch(expected_, result_);
      native.synchronise();
      mismatch_ = {job, got - result_.begin(), *want, *got};
      fail(Failure::wrong_result, fmt::format("{}, job {}: coefficient {} is {}, but should be {}",
                                              device_, job, mismatch_->coefficient, *got, *want));
    }
    for (const auto coefficient : result_) digest_.add(coefficient);
    if (plan_.on_result) plan_.on_result(result_);
  }
}

}  // namespace pqvp
