#include "models/accelerators/shell/job_schedule.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <stdexcept>

#include "models/accelerators/shell/job_trace.hpp"
#include "models/interconnect/beats.hpp"

namespace pqvp {
namespace {

bool fits(const Words& words, Cycles cycles) {
  if (words.words == 0 || words.times == 0) return true;
  const auto last_run = words.after + (std::int64_t{words.every} * (words.times - 1));
  return (words.times == 1 || words.every >= words.words) &&
         last_run + words.words <= cycles.count();
}

/// As a core expects its buffers to be.
bool is_aligned(const std::uint8_t* bytes) {
  return std::bit_cast<std::uintptr_t>(bytes) % alignof(std::max_align_t) == 0;
}

}  // namespace

void JobSchedule::Window::start(std::uint32_t limit) {
  limit_ = limit;
  issued_ = 0;
  next_decision_ = {};
  retired_.clear();
}

inline Cycles JobSchedule::Window::free() const {
  if (issued_ < limit_) return next_decision_;
  const std::size_t oldest = issued_ - limit_;
  return oldest < retired_.size() ? std::max(next_decision_, retired_[oldest]) : Cycles::never();
}

void JobSchedule::Window::issue(Cycles next_decision) {
  ++issued_;
  next_decision_ = next_decision;
}

JobSchedule::JobSchedule(Core& core, std::uint32_t bus_bytes, const ShellConfig& shell)
    : core_(core), wipe_(shell.fifo / bus_bytes) {
  const CoreDescription description = core.describe();
  counters_ = description.counters.size();
  for (std::size_t s = 0; s < stream_count; ++s) {
    streams_[s].configure({.output = s == output_stream,
                           .word_bytes = description.streams[s].word_bytes,
                           .bus_bytes = bus_bytes,
                           .fifo_bytes = shell.fifo,
                           .by_bytes = shell.unaligned});
  }
}

void JobSchedule::open(const JobRequest& request, const InPlace* in_place) {
  request_ = request;
  if (request.zeroize) request_.streams = {};
  job_ = {.command = request.command};
  for (std::size_t s = 0; s < stream_count; ++s) {
    const std::size_t bytes = request_.streams[s].bytes;
    auto& buffer = buffers_[s];
    // A read may run on to the end of its last beat.
    if (buffer.size() < bytes + widest_beat_bytes) buffer.resize(bytes + widest_beat_bytes);
    if (s == output_stream) {
      job_.out = {buffer.data(), bytes};
    } else if (in_place != nullptr && is_aligned((*in_place)[s])) {
      job_.in[s] = {(*in_place)[s], bytes};
    } else {
      if (in_place != nullptr) std::copy_n((*in_place)[s], bytes, buffer.data());
      job_.in[s] = {buffer.data(), bytes};
    }
  }
  steps_.clear();
  process_.reset();
}

Process& JobSchedule::process() {
  if (!process_) process_ = request_.zeroize ? core_.zeroize() : core_.run(job_);
  return *process_;
}

std::vector<std::uint32_t> JobSchedule::counts() const {
  if (request_.zeroize) return {};
  const auto counts = core_.counters();
  if (counts.size() != counters_) {
    throw std::logic_error("a core must give one count for each counter that it describes");
  }
  return {counts.begin(), counts.end()};
}

bool JobSchedule::repeats(std::span<const Step> steps) {
  std::size_t same = 0;
  const Step* step = process().next();
  for (; step != nullptr && same < steps.size() && *step == steps[same]; ++same) {
    step = process().next();
  }
  if (step == nullptr && same == steps.size() && process().error() == JobError::none) return true;
  std::ranges::copy(steps.first(same), std::back_inserter(steps_));
  if (step != nullptr) steps_.push_back(*step);
  return false;
}

void JobSchedule::start() {
  started_ = opened_ = read_failed_ = core_end_ = stopped_ = Cycles::never();
  earliest_last_ = {};
  error_ = JobError::none;
  phases_ = {};
  counts_.clear();
  step_ = nullptr;
  turn_ = steps_timed_ = 0;
  reads_.start(request_.outstanding);
  writes_.start(request_.outstanding);
  for (std::size_t s = 0; s < stream_count; ++s) {
    streams_[s].plan(request_.streams[s], request_.burst_beats);
  }
}

void JobSchedule::follow(const JobProgress& before) {
  if (opened_ != Cycles::never()) return;
  if (request_.follows && before.error != JobError::none) {
    stop(before.stopped, JobError::cancelled);
    error_ = JobError::cancelled;  // over any error of its own
  }
  const JobGates gates = JobGates::of(request_, before);
  for (std::size_t s = 0; s < input_streams; ++s) {
    if (streams_[s].is_open() || gates.inputs[s] >= Cycles::never()) continue;
    streams_[s].open(gates.inputs[s] + start_state);
  }
  if (gates.output < Cycles::never()) {
    opened_ = gates.output;
    streams_[output_stream].open(opened_ + start_state);
    earliest_last_ = opened_ + start_state;
  }
  if (started_ == Cycles::never() && gates.core < Cycles::never()) start_core(gates.core);
  run_core();
}

void JobSchedule::start_core(Cycles cycle) {
  started_ = cycle;
  step_begin_ = cycle + start_state;
  if (request_.trace != nullptr) request_.trace->begin(cycle, request_.zeroize, request_.command);
  if (error_ != JobError::none) return stop(step_begin_, error_);
  if (request_.misaligned) return stop(step_begin_, JobError::alignment);
  if (read_failed_ <= step_begin_) return stop(step_begin_, JobError::bus_read);
  if (request_.zeroize) earliest_last_ = step_begin_ + wipe_;
  next_step();
  if (read_failed_ != Cycles::never()) stop(read_failed_, JobError::bus_read);
}

void JobSchedule::abort(Cycles cycle) {
  stop(cycle, JobError::none);
  core_end_ = std::min(core_end_, cycle);
  earliest_last_ = opened_ = std::min(opened_, cycle);
}

JobProgress JobSchedule::progress() const {
  JobProgress known{.started = started_,
                    .opened = opened_,
                    .drains = core_end_,
                    .stopped = stopped_,
                    .error = error_};
  bool all_read = reads_.empty();
  for (std::size_t s = 0; s < input_streams; ++s) {
    known.taken[s] = streams_[s].exhausted_from();
    all_read &= streams_[s].all_issued();
  }
  if (all_read) known.fetched = reads_.emptied();
  return known;
}

void JobSchedule::next_step() {
  position_ = 0;
  if (steps_timed_ == steps_.size()) {
    if (const Step* yielded = process().next()) steps_.push_back(*yielded);
  }
  step_ = steps_timed_ < steps_.size() ? &steps_[steps_timed_++] : nullptr;
  if (step_ == nullptr) {
    core_end_ = step_begin_;
    if (request_.trace != nullptr) request_.trace->drain(core_end_);
    if (process().error() != JobError::none) {
      stop(core_end_, process().error());
    } else if (!std::ranges::all_of(streams_, &StreamCredit::exhausted)) {
      stop(core_end_, JobError::length);
    } else {
      counts_ = counts();
    }
    return;
  }
  if (step_->cycles < Cycles{}) throw std::logic_error("a core's step has under 0 cycles");
  for (std::size_t s = 0; s < stream_count; ++s) {
    if (!fits(step_->streams[s], step_->cycles)) {
      throw std::logic_error("a core's step moves words outside its cycles");
    }
    if (!streams_[s].begin_step(step_->streams[s])) {
      stop(step_begin_ + one_cycle, JobError::length);
      return;
    }
  }
}

inline void JobSchedule::move_words(std::int64_t horizon) {
  for (auto& stream : streams_) {
    if (stream.active()) step_begin_ = std::max(step_begin_, stream.move(horizon));
  }
}

std::int64_t JobSchedule::trace_next_word(std::int64_t horizon) {
  for (const auto& stream : streams_) {
    if (stream.active()) horizon = std::min(horizon, stream.next_word() + 1);
  }
  const Cycles last{horizon - 1};
  request_.trace->advance(step_->phase, step_begin_ + Cycles{position_}, last - Cycles{position_});
  move_words(horizon);
  request_.trace->advance(step_->phase, step_begin_ + last, one_cycle);
  return horizon;
}

void JobSchedule::run_core() {
  while (step_ != nullptr) {
    std::int64_t horizon = step_->cycles.count();
    if (position_ == horizon) {
      step_begin_ += step_->cycles;
      phases_[static_cast<std::size_t>(step_->phase)] += step_->cycles;
      next_step();
      continue;
    }
    for (auto& stream : streams_) {
      if (stream.active()) horizon = std::min(horizon, stream.horizon());
    }
    if (horizon == position_) return;
    if (request_.trace != nullptr) [[unlikely]] {
      horizon = trace_next_word(horizon);
    } else {
      move_words(horizon);
    }
    for (auto& stream : streams_) stream.release(step_begin_ + Cycles{horizon});
    position_ = horizon;
  }
}

JobSchedule::Decision JobSchedule::next() const {
  Decision best{output_stream, std::max(writes_.free(), streams_[output_stream].released())};
  const Cycles free = reads_.free();
  for (std::size_t turn = turn_; free < best.cycle && turn < turn_ + input_streams; ++turn) {
    const std::size_t s = turn < input_streams ? turn : turn - input_streams;
    const Cycles cycle = std::max(free, streams_[s].released());
    if (cycle < best.cycle) best = {s, cycle};
  }
  return best.cycle < stopped_ ? best : Decision{};
}

const Burst& JobSchedule::issue(Decision decision) {
  StreamCredit& stream = streams_[decision.stream];
  const Burst& burst = stream.issue();
  if (decision.stream == output_stream) {
    writes_.issue(decision.cycle + Cycles{burst.beats});
    stream.supply(decision.cycle + issue_register);
    run_core();
  } else {
    reads_.issue(decision.cycle + one_cycle);
    turn_ = (decision.stream + 1) % input_streams;
  }
  return burst;
}

void JobSchedule::read_arrived(std::size_t stream, Cycles first_beat, bool ok) {
  if (!ok && started_ == Cycles::never()) {
    read_failed_ = std::min(read_failed_, first_beat + one_cycle);
  } else if (!ok) {
    stop(std::max(first_beat + one_cycle, started_ + start_state), JobError::bus_read);
  }
  const Burst& burst = streams_[stream].supply(first_beat);
  reads_.answer(first_beat + Cycles{burst.beats - 1});
  run_core();
}

void JobSchedule::write_answered(Cycles cycle, bool ok) {
  if (!ok) stop(cycle + one_cycle, JobError::bus_write);
  writes_.answer(cycle);
}

void JobSchedule::stop(Cycles cycle, JobError error) {
  if (cycle < stopped_) {  // the first error stands
    stopped_ = cycle;
    error_ = error;
  }
  step_ = nullptr;
  process_.reset();
  if (started_ == Cycles::never()) return;
  core_end_ = std::min(core_end_, std::max(cycle, started_ + start_state));
  if (request_.trace != nullptr) request_.trace->drain(core_end_);
}

std::optional<JobOutcome> JobSchedule::outcome() const {
  if (opened_ == Cycles::never() || step_ != nullptr || !reads_.empty() || !writes_.empty() ||
      next()) {
    return std::nullopt;
  }
  JobOutcome result{progress(), phases_, counts_};
  result.last = std::max({earliest_last_, core_end_, reads_.emptied(), writes_.emptied()});
  return result;
}

}  // namespace pqvp
