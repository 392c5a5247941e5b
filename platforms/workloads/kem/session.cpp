#include "platforms/workloads/kem/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/kernel/failure.hpp"
#include "platforms/firmware/drivers/pqvp_keccak.h"

namespace pqvp::kem {
namespace {

template <typename Struct>
using BytesOf = std::array<std::uint8_t, sizeof(Struct)>;

template <typename Struct>
Struct read_struct(Cpu& cpu, std::uint32_t address) {
  BytesOf<Struct> bytes{};
  cpu.read(address, bytes);
  return std::bit_cast<Struct>(bytes);
}

const PlacedAccelerator* named(const Platform& platform, const std::string& name) {
  for (const auto& placed : platform.accelerators()) {
    if (placed->name == name) return placed.get();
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

Session::Session(Plan plan, const Platform& platform, Stopwatch& stopwatch)
    : plan_(std::move(plan)),
      stopwatch_(stopwatch),
      device_(named(platform, plan_.places.device)),
      keccak_(named(platform, plan_.places.keccak)) {}

std::string Session::current() const {
  if (job_.empty()) return "the firmware";
  return fmt::format("{} of job {}", operation_names.at(job_[step_].operation), jobs_done_);
}

pqvp_kem_setup Session::setup() const {
  const auto where = [&](const PlacedAccelerator* placed) {
    if (placed == nullptr) return pqvp_kem_device{};
    return pqvp_kem_device{1, static_cast<std::uint32_t>(placed->window.base),
                           plan_.interrupts ? placed->placement.irq : 0};
  };
  std::uint32_t scheme = 0;
  while (pqvp_kem_at(scheme) != plan_.places.kem) ++scheme;
  return {scheme, where(device_), plan_.places.longest_sum, where(keccak_)};
}

Spent Session::spent(const Cpu& cpu) const {
  const auto work = [](const PlacedAccelerator* placed) {
    return placed != nullptr ? DeviceWork::of(placed->module->totals()) : DeviceWork{};
  };
  return {cpu.activities(), work(device_), work(keccak_)};
}

std::uint32_t Session::serve(Cpu& cpu, std::uint32_t call, std::uint32_t argument) {
  std::uint32_t answer = 0;
  stopwatch_.stop();
  if (call == PQVP_KEM_CALL_SETUP) {
    cpu.write(argument, std::bit_cast<BytesOf<pqvp_kem_setup>>(setup()));
  } else if (call == PQVP_KEM_CALL_NEXT) {
    answer = hand_out(cpu, read_struct<pqvp_kem_buffers>(cpu, argument));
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

Operation Session::hand_out(Cpu& cpu, const pqvp_kem_buffers& at) {
  if (finished()) return PQVP_KEM_NO_OPERATION;
  if (costs_.empty()) began_s_ = ended_s_ = sc_core::sc_time_stamp().to_seconds();
  if (job_.empty()) job_ = plan_.job(jobs_done_);
  const Request& request = job_[step_];
  if (request.random.size() > PQVP_KEM_POOL_BYTES) {
    fail(Failure::internal_error, current() + " draws more than the firmware's pool holds");
  }
  cpu.write(at.random, request.random);
  for (const Field& field : fields) {
    // Whatever is no input is wiped, so that no earlier output can pass for this one's.
    Bytes buffer = request.inputs.*field.value;
    buffer.resize(PQVP_KEM_BUFFER_BYTES, 0xA5);
    cpu.write(at.*field.address, buffer);
  }
  asked_at_ = spent(cpu).cycles();
  return request.operation;
}

void Session::take_back(Cpu& cpu, const pqvp_kem_outcome& outcome) {
  const Request& request = job_[step_];
  if (outcome.status != request.status) {
    fail(Failure::wrong_result,
         fmt::format("{}: the firmware {} a key that the native code {}", current(),
                     outcome.status == PQVP_KEM_OK ? "accepts" : "refuses",
                     outcome.status == PQVP_KEM_OK ? "refuses" : "accepts"));
  }
  if (request.status != PQVP_KEM_OK) {
    keep("refused", std::string(request.status == PQVP_KEM_BAD_PUBLIC_KEY ? "pk" : "sk"));
  }
  for (const Field& field : fields) {
    const Bytes& expected = request.outputs.*field.value;
    if (expected.empty()) continue;
    Bytes got(expected.size());
    cpu.read(outcome.at.*field.address, got);
    check(field, expected, got);
    if (plan_.reports_outputs) keep(field.name, fmt::format("{:02X}", fmt::join(got, "")));
    digest_ = folded(digest_, std::move(got));
  }
  if (request.operation == PQVP_KEM_DECAPS && step_ != 0 && request.status == PQVP_KEM_OK) {
    const Values& sent = job_[step_ - 1].outputs;
    if (sent.ct == request.inputs.ct && sent.ss != request.outputs.ss) ++decryption_failures_;
  }
  const Spent at_end = spent(cpu);
  keep("cycles", at_end.cycles() - at_begin_.cycles());
  costs_[request.operation].add(at_begin_, at_end, at_begin_.cycles() - asked_at_,
                                jobs_done_ < plan_.compared_jobs);
  if (++step_ < job_.size()) return;
  job_.clear();
  step_ = 0;
  ++jobs_done_;
  ended_s_ = sc_core::sc_time_stamp().to_seconds();
}

void Session::keep(const char* name, Value value) {
  if (!plan_.reports_outputs) return;
  const auto operation = operation_names.at(job_[step_].operation);
  findings_.push_back(
      {fmt::format("outputs.{}.{}.{}", jobs_done_, operation, name), std::move(value)});
}

void Session::check(const Field& field, const Bytes& expected, const Bytes& got) {
  const auto [right, wrong] = std::ranges::mismatch(expected, got);
  if (right == expected.end()) return;
  const std::int64_t byte = right - expected.begin();
  findings_.insert(findings_.end(), {{"wrong_output.job", jobs_done_},
                                     {"wrong_output.operation",
                                      std::string(operation_names.at(job_[step_].operation))},
                                     {"wrong_output.field", std::string(field.name)},
                                     {"wrong_output.byte", byte}});
  fail(Failure::wrong_result,
       fmt::format("{}: byte {} of {} is {:02X}, but the native code gives {:02X}", current(), byte,
                   field.name, *wrong, *right));
}

void Session::job_failed(const pqvp_kem_failure& failure) const {
  const Places& places = plan_.places;
  const bool hashes = failure.design == PQVP_KECCAK || places.device.empty();
  fail(Failure::device_error,
       fmt::format("a job on {} failed, for {}: {}", hashes ? places.keccak : places.device,
                   current(), pqvp_status_text(static_cast<pqvp_status>(failure.status))));
}

}  // namespace pqvp::kem
