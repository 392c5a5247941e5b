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

void JobSchedule::Window::start(std::uint32_t limit, Cycles first) {
  limit_ = limit;
  issued_ = 0;
  next_decision_ = first;
  retired_.clear();
}

Cycles JobSchedule::Window::free() const {
  if (issued_ < limit_) return next_decision_;
  const std::size_t oldest = issued_ - limit_;
  return oldest < retired_.size() ? std::max(next_decision_, retired_[oldest]) : Cycles::never();
}

void JobSchedule::Window::issue(Cycles next_decision) {
  ++issued_;
  next_decision_ = next_decision;
}

JobSchedule::JobSchedule(Core& core, std::uint32_t bus_bytes, std::uint32_t fifo_bytes)
    : core_(core), wipe_(fifo_bytes / bus_bytes) {
  const CoreDescription description = core.describe();
  for (std::size_t s = 0; s < stream_count; ++s) {
    streams_[s].configure({.output = s == output_stream,
                           .word_bytes = description.streams[s].word_bytes,
                           .bus_bytes = bus_bytes,
                           .fifo_bytes = fifo_bytes});
  }
}

void JobSchedule::open(const JobRequest& request, const InPlace* in_place) {
  request_ = request;
  if (request.zeroize) request_.streams = {};
  Job job{.command = request.command};
  for (std::size_t s = 0; s < stream_count; ++s) {
    const std::size_t bytes = request_.streams[s].bytes;
    auto& buffer = buffers_[s];
    // A read may run on to the end of its last beat.
    if (buffer.size() < bytes + widest_beat_bytes) buffer.resize(bytes + widest_beat_bytes);
    if (s == output_stream) {
      job.out = {buffer.data(), bytes};
    } else if (in_place != nullptr && is_aligned((*in_place)[s])) {
      job.in[s] = {(*in_place)[s], bytes};
    } else {
      if (in_place != nullptr) std::copy_n((*in_place)[s], bytes, buffer.data());
      job.in[s] = {buffer.data(), bytes};
    }
  }
  steps_.clear();
  process_ = request.zeroize ? core_.zeroize() : core_.run(job);
}

bool JobSchedule::repeats(std::span<const Step> steps) {
  std::size_t same = 0;
  const Step* step = process_.next();
  for (; step != nullptr && same < steps.size() && *step == steps[same]; ++same) {
    step = process_.next();
  }
  if (step == nullptr && same == steps.size() && process_.error() == JobError::none) return true;
  std::ranges::copy(steps.first(same), std::back_inserter(steps_));
  if (step != nullptr) steps_.push_back(*step);
  return false;
}

void JobSchedule::start(Cycles first) {
  first_ = first;
  step_begin_ = first + start_state;
  earliest_last_ = request_.zeroize ? step_begin_ + wipe_ : step_begin_;
  core_end_ = stopped_ = Cycles::never();
  error_ = JobError::none;
  cycles_ = {};
  turn_ = steps_timed_ = 0;
  reads_.start(request_.outstanding, step_begin_);
  writes_.start(request_.outstanding, step_begin_);
  for (std::size_t s = 0; s < stream_count; ++s) {
    streams_[s].start(request_.streams[s], request_.burst_beats, step_begin_);
  }
  if (trace_ != nullptr) trace_->begin(first, request_.zeroize, request_.command);
  next_step();
  run_core();
}

void JobSchedule::next_step() {
  position_ = 0;
  if (steps_timed_ == steps_.size()) {
    if (const Step* yielded = process_.next()) steps_.push_back(*yielded);
  }
  step_ = steps_timed_ < steps_.size() ? &steps_[steps_timed_++] : nullptr;
  if (step_ == nullptr) {
    core_end_ = step_begin_;
    if (trace_ != nullptr) trace_->drain(core_end_);
    if (process_.error() != JobError::none) {
      stop(core_end_, process_.error());
    } else if (!std::ranges::all_of(streams_, &StreamCredit::exhausted)) {
      stop(core_end_, JobError::length);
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
  trace_->advance(step_->phase, step_begin_ + Cycles{position_}, last - Cycles{position_});
  move_words(horizon);
  trace_->advance(step_->phase, step_begin_ + last, one_cycle);
  return horizon;
}

void JobSchedule::run_core() {
  while (step_ != nullptr) {
    std::int64_t horizon = step_->cycles.count();
    if (position_ == horizon) {
      step_begin_ += step_->cycles;
      cycles_.phases[static_cast<std::size_t>(step_->phase)] += step_->cycles;
      next_step();
      continue;
    }
    for (auto& stream : streams_) {
      if (stream.active()) horizon = std::min(horizon, stream.horizon());
    }
    if (horizon == position_) return;
    if (trace_ != nullptr) [[unlikely]] {
      horizon = trace_next_word(horizon);
    } else {
      move_words(horizon);
    }
    for (auto& stream : streams_) stream.release(step_begin_ + Cycles{horizon});
    position_ = horizon;
  }
}

std::optional<JobSchedule::Decision> JobSchedule::next() const {
  Decision best{output_stream, std::max(writes_.free(), streams_[output_stream].released())};
  const Cycles free = reads_.free();
  for (std::size_t turn = turn_; turn < turn_ + input_streams; ++turn) {
    const std::size_t s = turn < input_streams ? turn : turn - input_streams;
    const Cycles cycle = std::max(free, streams_[s].released());
    if (cycle < best.cycle) best = {s, cycle};
  }
  if (best.cycle >= stopped_) return std::nullopt;
  return best;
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
  if (!ok) stop(first_beat + one_cycle, JobError::bus_read);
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
  core_end_ = std::min(core_end_, cycle);
  if (trace_ != nullptr) trace_->drain(core_end_);
  step_ = nullptr;
  process_ = {};
}

std::optional<JobOutcome> JobSchedule::outcome() const {
  if (step_ != nullptr || !reads_.empty() || !writes_.empty() || next()) return std::nullopt;
  JobOutcome result{
      .last = std::max({earliest_last_, core_end_, reads_.emptied(), writes_.emptied()}),
      .error = error_,
      .cycles = cycles_};
  result.cycles.busy = result.last + one_cycle - first_;
  result.cycles.drain = result.last + one_cycle - core_end_;
  return result;
}

}  // namespace pqvp
