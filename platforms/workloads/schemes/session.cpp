#include "platforms/workloads/schemes/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/crypto/mldsa/mldsa.h"
#include "models/kernel/failure.hpp"
#include "platforms/devices/block_driver.hpp"
#include "platforms/devices/processor.hpp"
#include "platforms/firmware/programs/backends/products.h"
#include "platforms/workloads/schemes/driver_jobs.hpp"
#include "platforms/workloads/schemes/stack_needs.hpp"

namespace pqvp::schemes {
namespace {

template <typename Struct>
using BytesOf = std::array<std::uint8_t, sizeof(Struct)>;

template <typename Struct>
Struct read_struct(Cpu& cpu, std::uint32_t address) {
  BytesOf<Struct> bytes{};
  cpu.read(address, bytes);
  return std::bit_cast<Struct>(bytes);
}

const PlacedBlock* named(const Platform& platform, const std::string& name) {
  for (const auto& placed : platform.blocks()) {
    if (placed->name == name) return placed;
  }
  return nullptr;
}

std::uint64_t folded(std::uint64_t digest, Bytes bytes) {
  auto state = std::bit_cast<BytesOf<std::uint64_t>>(digest);
  bytes.insert(bytes.end(), state.begin(), state.end());
  pqvp_hash(PQVP_SHAKE128, state.data(), state.size(), bytes.data(), bytes.size());
  return std::bit_cast<std::uint64_t>(state);
}

}  // namespace

std::array<const PlacedBlock*, 2> Session::blocks_of(const Offload& offload,
                                                     const Platform& platform) {
  return {named(platform, offload.device), named(platform, offload.hasher)};
}

Session::Session(Plan plan, const Platform& platform, Stopwatch& stopwatch,
                 ShippedFirmware& firmware)
    : plan_(std::move(plan)),
      kind_(*plan_.offload.scheme->kind),
      stopwatch_(stopwatch),
      firmware_(firmware),
      device_(named(platform, plan_.offload.device)),
      hasher_(named(platform, plan_.offload.hasher)) {
  const auto where = [&](const PlacedBlock* placed) {
    if (placed == nullptr || placed->driver != nullptr) return pqvp_kem_device{};
    return pqvp_kem_device{placed->queue, static_cast<std::uint32_t>(placed->window.base),
                           plan_.interrupts ? placed->irq_number.value() : 0};
  };
  const Offload& offload = plan_.offload;
  const bool whole_by_jobs = offload.is_whole() && device_->driver == nullptr;
  std::size_t place = 0;
  const char* const array = pqvp_scheme_array(offload.scheme->id, &place);
  setup_ = {offload.used.product,
            offload.scheme->id,
            firmware.image().address_of(array).value(),
            static_cast<std::uint32_t>(place),
            whole_by_jobs ? driver_of(offload.used.scheme) : -1,
            where(device_),
            where(hasher_)};
  blocks_ = {
      {firmware.place_of(device_, plan_.interrupts), firmware.place_of(hasher_, plan_.interrupts)},
      offload.is_whole()};
  take_memory(platform.processor != nullptr ? platform.processor->cpu.config() : CpuConfig{});
}

void Session::take_memory(const CpuConfig& cpu) {
  // No two of them share a line of any cache.
  constexpr std::uint32_t line = CacheTags::longest_line;
  constexpr std::uint32_t longest_hash = 8U << 10U;
  const Offload& offload = plan_.offload;
  const auto fields = named_fields(kind_);
  std::uint32_t longest_output = setup_.hasher.places != 0 ? longest_hash : 0;
  if (!finished()) job_ = plan_.job(0);
  const std::size_t message_bytes =
      std::max(plan_.longest_message, longest_input(job_, PQVP_MESSAGE));
  for (const unsigned field : fields) {
    const auto& bytes = offload.scheme->bytes;
    buffers_.bytes[field] = bytes[field] + (field + 1 == fields.back() ? bytes[field + 1] : 0);
    if (bytes[field] == 0) buffers_.bytes[field] = message_bytes;
    buffers_.address[field] = firmware_.take_buffer(buffers_.bytes[field], line);
    if (setup_.driver >= 0 && bytes[field] != 0)
      longest_output = std::max(longest_output, buffers_.bytes[field]);
  }
  if (setup_.device.places != 0 && offload.multiplies()) {
    setup_.products = firmware_.take_data(pqvp_products_bytes(offload.scheme->ring), line);
    longest_output = std::max(longest_output, 2U * offload.scheme->ring->n);
  }
  if (offload.joins_parts()) {
    setup_.joined = firmware_.take_data(PQVP_MLDSA_MU_BYTES + message_bytes, line);
  }
  setup_.cache_line = cpu.dcache.line;
  if (cpu.port == CpuConfig::Port::cached && !cpu.coherent && longest_output != 0) {
    setup_.bounce = firmware_.take_data((longest_output + line - 1) / line * line, line);
    setup_.bounce_bytes = longest_output;
  }
  for (std::size_t role = 0; role < std::size(blocks_.at); ++role) {
    if (blocks_.at[role].driver == 0) continue;
    blocks_.scratch[role] = role != 0 && device_ == hasher_
                                ? blocks_.scratch[0]
                                : firmware_.take_data(PQVP_SCRATCH_BYTES, burst_boundary_bytes);
  }
  // How much a job draws can be a matter of chance, so that buffer is last, and may grow.
  buffers_.address[PQVP_RANDOM] = firmware_.take_buffer(longest_input(job_, PQVP_RANDOM), line);
  setup_.stack = firmware_.take_stack(stack_bytes(offload));
  firmware_.require_room();
}

std::string Session::current() const {
  if (job_.empty() || !has_begun_) return "the firmware";
  return fmt::format("{} of job {}", operation_name(), jobs_done_);
}

Spent Session::spent(Cpu& cpu) const {
  const auto calls = blocks_at_ != 0 ? read_struct<pqvp_kem_blocks>(cpu, blocks_at_) : blocks_;
  const auto work = [&](const PlacedBlock* placed, std::uint32_t jobs) {
    DeviceWork done = placed != nullptr ? placed->work() : DeviceWork{};
    if (placed == nullptr || placed->driver == nullptr) return done;
    // Its pins do not tell for which of the two services it works.
    if (device_ == hasher_) done = {0, std::nullopt, std::nullopt, std::nullopt};
    done.jobs = jobs;
    placed->driver->jobs = device_ == hasher_ ? calls.jobs[0] + calls.jobs[1] : jobs;
    return done;
  };
  return {cpu.activities(), work(device_, calls.jobs[0]), work(hasher_, calls.jobs[1])};
}

std::uint32_t Session::serve(Cpu& cpu, std::uint32_t call, std::uint32_t argument) {
  std::uint32_t answer = 0;
  stopwatch_.stop();
  if (call == PQVP_KEM_CALL_SETUP) {
    cpu.write(argument, std::bit_cast<BytesOf<pqvp_kem_setup>>(setup_));
  } else if (call == PQVP_KEM_CALL_BLOCKS) {
    blocks_at_ = argument;
    cpu.write(argument, std::bit_cast<BytesOf<pqvp_kem_blocks>>(blocks_));
  } else if (call == PQVP_KEM_CALL_NEXT) {
    answer = hand_out(cpu, argument);
  } else if (call == PQVP_KEM_CALL_BEGIN) {
    at_begin_ = spent(cpu);
  } else if (call == PQVP_KEM_CALL_END && !job_.empty()) {
    take_back(cpu, read_struct<pqvp_kem_outcome>(cpu, argument));
  } else {
    job_failed(read_struct<pqvp_kem_failure>(cpu, argument));
  }
  stopwatch_.start();
  return answer;
}

Operation Session::hand_out(Cpu& cpu, std::uint32_t buffers) {
  if (finished()) return PQVP_NO_OPERATION;
  if (!std::exchange(has_begun_, true)) began_s_ = ended_s_ = sc_core::sc_time_stamp().to_seconds();
  if (job_.empty()) job_ = plan_.job(jobs_done_);
  const Request& request = job_[step_];
  firmware_.grow_last_buffer(request.inputs[PQVP_RANDOM].size());
  if (setup_.joined != 0 && request.operation != PQVP_PREHASH) {
    longest_copy_ = std::max(longest_copy_, request.inputs[PQVP_MESSAGE].size());
  }
  pqvp_field_buffers at = buffers_;
  cpu.deliver(at.address[PQVP_RANDOM], request.inputs[PQVP_RANDOM]);
  for (const unsigned field : named_fields(kind_)) {
    // Whatever is no input is wiped, so that no earlier output can pass for this one's.
    Bytes buffer = request.inputs[field];
    buffer.resize(at.bytes[field], 0xA5);
    cpu.deliver(at.address[field], buffer);
  }
  std::ranges::transform(request.inputs, at.bytes, &Bytes::size);
  cpu.write(buffers, std::bit_cast<BytesOf<pqvp_field_buffers>>(at));
  at_request_ = spent(cpu);
  return request.operation;
}

void Session::take_back(Cpu& cpu, const pqvp_kem_outcome& outcome) {
  const Request& request = job_[step_];
  if (outcome.refused != request.refused) {
    fail(Failure::wrong_result, fmt::format("{}: the firmware {} a key that the native code {}",
                                            current(), outcome.refused == 0 ? "accepts" : "refuses",
                                            outcome.refused == 0 ? "refuses" : "accepts"));
  }
  if (request.refused != 0) keep("refused", std::string(kind_.fields[request.refused]));
  for (const unsigned field : named_fields(kind_)) {
    const Bytes& expected = request.outputs[field];
    if (expected.empty()) continue;
    Bytes got(expected.size());
    cpu.read(outcome.at.address[field], got);
    check(kind_.fields[field], expected, got);
    if (plan_.reports_outputs) keep(kind_.fields[field], fmt::format("{:02X}", fmt::join(got, "")));
    digest_ = folded(digest_, std::move(got));
    // Sender and receiver both compute this field.
    const FieldValues& before = job_[step_ == 0 ? 0 : step_ - 1].outputs;
    const bool was_sent = step_ != 0 && before[kind_.sent] == request.inputs[kind_.sent];
    if (was_sent && !before[field].empty() && before[field] != expected) ++decryption_failures_;
  }
  const Spent at_end = spent(cpu);
  keep("cycles", at_end.cycles() - at_begin_.cycles());
  costs_[request.operation].add(at_request_, at_begin_, at_end, jobs_done_ < plan_.compared_jobs);
  if (request.rounds != 0) {
    keep("rounds", std::int64_t{request.rounds});
    costs_[request.operation].add_rounds(request.rounds);
  }
  if (signs(kind_) && request.outputs[PQVP_VALID] == Bytes{0}) ++invalid_signatures_;
  if (++step_ < job_.size()) return;
  job_.clear();
  step_ = 0;
  ++jobs_done_;
  ended_s_ = sc_core::sc_time_stamp().to_seconds();
}

void Session::keep(const char* name, Value value) {
  if (!plan_.reports_outputs) return;
  findings_.push_back(
      {fmt::format("outputs.{}.{}.{}", jobs_done_, operation_name(), name), std::move(value)});
}

void Session::check(const char* field, const Bytes& expected, const Bytes& got) {
  const auto [right, wrong] = std::ranges::mismatch(expected, got);
  if (right == expected.end()) return;
  const std::int64_t byte = right - expected.begin();
  findings_.insert(findings_.end(), {{"wrong_output.job", jobs_done_},
                                     {"wrong_output.operation", std::string(operation_name())},
                                     {"wrong_output.field", std::string(field)},
                                     {"wrong_output.byte", byte}});
  fail(Failure::wrong_result,
       fmt::format("{}: byte {} of {} is {:02X}, but the native code gives {:02X}", current(), byte,
                   field, *wrong, *right));
}

void Session::job_failed(const pqvp_kem_failure& failure) const {
  fail(Failure::device_error,
       fmt::format("a job on {} failed, for {}: {}",
                   (failure.on_hasher != 0 ? hasher_ : device_)->name, current(),
                   pqvp_status_text(static_cast<pqvp_status>(failure.status))));
}

}  // namespace pqvp::schemes
