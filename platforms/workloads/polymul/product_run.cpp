#include "platforms/workloads/polymul/product_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/crypto/schoolbook.h"
#include "models/kernel/failure.hpp"
#include "models/kernel/input_error.hpp"
#include "platforms/firmware/drivers/pqvp_multiplier.h"

namespace pqvp {
namespace {

constexpr std::uint32_t buffers_per_job = 4;
constexpr std::int64_t largest_batch = 64;
/// With two sets of buffers the driver writes new addresses for every job, whatever the batch.
constexpr std::int64_t smallest_batch = 2;

void transfer(NativeDriver& native, tlm::tlm_command command, std::uint32_t address,
              std::span<std::uint8_t> bytes) {
  if (native.debug(command, address, bytes) != bytes.size()) {
    fail(Failure::internal_error, fmt::format("no memory answers at {:#x}", address));
  }
}

}  // namespace

ProductRun::ProductRun(std::string device, Plan plan, Window& memory, std::size_t sharers,
                       Stopwatch& stopwatch)
    : device_(std::move(device)),
      plan_(std::move(plan)),
      stopwatch_(stopwatch),
      // Aligned to its size, no buffer crosses a 4 KiB boundary, so all jobs have the same bursts.
      stride_(std::bit_ceil(pqvp_large_bytes(plan_.largest_ring))) {
  const std::uint64_t base = (memory.base + stride_ - 1) / stride_ * stride_;
  const std::uint64_t end = memory.base + memory.size;
  const std::uint64_t job_bytes = std::uint64_t{buffers_per_job} * stride_;
  const auto fitting = base < end ? (end - base) / sharers / job_bytes : 0;
  batch_jobs_ = std::min(static_cast<std::int64_t>(fitting), largest_batch);
  if (batch_jobs_ < smallest_batch) {
    throw InputError(memory.name + ".size",
                     fmt::format("is too small: the buffers of {} need {} free, aligned bytes",
                                 device_, smallest_batch * job_bytes));
  }
  base_ = static_cast<std::uint32_t>(base);
  memory.base = base + (batch_jobs_ * job_bytes);
  memory.size = end - memory.base;
}

void ProductRun::run(NativeDriver& native) {
  const pqvp_io io = native.io(plan_.interrupts);
  require(native, pqvp_open(&handle_, &io));
  began_ = ended_ = native.now();
  stopwatch_.stop();
  while (!finished()) {
    prepare_batch(native);
    stopwatch_.start();
    for (const Prepared& prepared : batch_) {
      require(native, pqvp_run(&handle_, &prepared.job));
      ended_ = native.now();
      if (++jobs_done_ == plan_.round) warm_ = ended_;
    }
    stopwatch_.stop();
    check_batch(native);
  }
  stopwatch_.start();
  native.synchronise();
}

void ProductRun::require(NativeDriver& native, pqvp_status status) const {
  if (status == PQVP_OK) return;
  native.synchronise();  // so that the run ends at the same time whatever the quantum
  fail(Failure::device_error,
       fmt::format("{}, job {}: {}", device_, jobs_done_, pqvp_status_text(status)));
}

void ProductRun::prepare_batch(NativeDriver& native) {
  batch_.clear();
  std::uint32_t address = base_;
  for (auto job = jobs_done_; job < std::min(jobs_done_ + batch_jobs_, plan_.jobs); ++job) {
    Operands operands = plan_.operands(job);
    const pqvp_ring* ring = operands.ring;
    const pqvp_operands at{address, address + stride_, address + (2 * stride_),
                           address + (3 * stride_)};
    address += buffers_per_job * stride_;
    std::vector<std::uint8_t> bytes(pqvp_small_bytes(ring));
    pqvp_store_small(ring, bytes.data(), operands.small.data());
    transfer(native, tlm::TLM_WRITE_COMMAND, at.small, bytes);
    bytes.resize(pqvp_large_bytes(ring));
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
  std::int64_t job = jobs_done_ - std::ssize(batch_);
  for (auto prepared = batch_.begin(); prepared != batch_.end(); ++prepared, ++job) {
    const auto& [ring, small, large, addend] = prepared->operands;
    if (job % plan_.sum == 0) expected_ = addend;
    expected_.resize(ring->n);
    pqvp_ring_schoolbook(ring, expected_.data(), small.data(), large.data(), true);
    if (prepared->job.out.bytes == 0) continue;

    std::vector<std::uint8_t> bytes(prepared->job.out.bytes);
    transfer(native, tlm::TLM_READ_COMMAND, prepared->job.out.address, bytes);
    std::vector<std::uint16_t> result(ring->n);
    pqvp_load_large(ring, result.data(), bytes.data(), plan_.offer.product_top_first);
    if (const auto [want, got] = std::ranges::mismatch(expected_, result); got != result.end()) {
      native.synchronise();
      mismatch_ = {job, got - result.begin(), *want, *got};
      fail(Failure::wrong_result,
           fmt::format("{}, job {}: coefficient {} is {}, but the schoolbook product has {}",
                       device_, job, mismatch_->coefficient, *got, *want));
    }
    for (const auto coefficient : result) digest_.add(coefficient);
    if (plan_.on_result) plan_.on_result(result);
  }
}

}  // namespace pqvp
