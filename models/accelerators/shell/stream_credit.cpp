#include "models/accelerators/shell/stream_credit.hpp"

#include <algorithm>
#include <bit>

#include "models/interconnect/beats.hpp"

namespace pqvp {

void StreamCredit::plan(Descriptor descriptor, std::uint32_t burst_beats) {
  const auto [output, word_bytes, bus_bytes, fifo_bytes, by_bytes] = geometry_;
  opened_ = emptied_ = Cycles::never();
  bursts_.clear();
  supplying_ = supplied_ = issued_ = released_ = 0;
  moved_ = left_in_run_ = 0;
  bytes_ = descriptor.bytes;
  if (word_bytes == 0 || bytes_ == 0) {  // bytes for a stream that the core lacks are never moved
    words_ = bytes_;
    return;
  }
  words_ = ceil_div(bytes_, word_bytes);
  room_bytes_ = output && !by_bytes ? words_ * word_bytes : bytes_;
  const auto whole_words = [&](std::uint32_t bytes) {
    return bytes >= room_bytes_ ? words_ : bytes / geometry_.word_bytes;
  };
  free_words_ = output ? whole_words(fifo_bytes) : 0;

  const std::uint32_t longest = std::min(burst_beats * bus_bytes, fifo_bytes / 2);
  for (std::uint32_t offset = 0; offset < bytes_;) {
    const std::uint32_t address = descriptor.address + offset;
    const std::uint32_t bytes =
        std::min({longest - (address & (bus_bytes - 1)),
                  burst_boundary_bytes - (address % burst_boundary_bytes), bytes_ - offset});
    const std::uint32_t end = offset + bytes;
    const std::uint32_t filled = by_bytes ? end : ceil_div(end, bus_bytes) * bus_bytes;
    const std::uint32_t must_move = output ? end : filled - std::min(filled, fifo_bytes);
    bursts_.push_back({{address, offset, bytes, beats_of(address, bytes, bus_bytes)},
                       ceil_div(must_move, word_bytes),
                       whole_words(output ? end + fifo_bytes : end)});
    offset = end;
  }
}

const Burst& StreamCredit::supply(Cycles first_beat) {
  Planned& burst = bursts_[supplied_++];
  burst.usable = first_beat + one_cycle;
  return burst;
}

bool StreamCredit::begin_step(const Words& words) {
  const std::uint64_t count = std::uint64_t{words.words} * words.times;
  if (count == 0) return true;
  if (count > words_ - moved_) return false;
  const bool one_run = words.times == 1 || words.words == 1 || words.words == words.every;
  pattern_ = words;
  next_ = words.after;
  stride_ = words.words == 1 && words.times > 1 ? words.every : 1;
  left_in_run_ = one_run ? static_cast<std::uint32_t>(count) : words.words;
  runs_left_ = one_run ? 0 : words.times - 1;
  return true;
}

std::int64_t StreamCredit::horizon() {
  if (!is_open()) return next_;
  std::uint32_t reach = free_words_;
  if (moved_ >= free_words_) {
    while (supplying_ < supplied_ && bursts_[supplying_].supplies_words <= moved_) ++supplying_;
    if (supplying_ == supplied_) return next_;
    reach = bursts_[supplying_].supplies_words;
    // A partial last word breaks the even pace that `move` relies on, so it goes by itself.
    if (reach == words_ && moved_ + 1 < words_ && words_ * geometry_.word_bytes != room_bytes_)
      --reach;
  }
  if (released_ < bursts_.size()) reach = std::min(reach, bursts_[released_].needs_words);
  const std::uint32_t words = reach - moved_;
  // Of words that need no burst only the first can wait, so later runs can go with this one.
  if (moved_ < free_words_ && runs_left_ != 0 && words >= left_in_run_ + pattern_.words) {
    const std::uint32_t runs = std::min((words - left_in_run_) / pattern_.words, runs_left_);
    return next_ + left_in_run_ + (std::int64_t{runs} * pattern_.every);
  }
  return next_ + (std::int64_t{std::min(words, left_in_run_) - 1} * stride_) + 1;
}

Cycles StreamCredit::usable(const Planned& burst, std::uint32_t word) const {
  const auto [output, word_bytes, bus_bytes, fifo_bytes, by_bytes] = geometry_;
  const std::uint32_t last_byte = std::min((word + 1) * word_bytes, room_bytes_) - 1;
  const std::uint32_t in_burst = last_byte - (output ? fifo_bytes : 0) - burst.offset;
  const std::uint32_t lane = burst.address & (bus_bytes - 1);
  return burst.usable + Cycles{(lane + in_burst) >> std::countr_zero(bus_bytes)};
}

Cycles StreamCredit::move_free_runs(std::int64_t horizon) {
  const Cycles begin = move(next_ + left_in_run_);
  const auto whole =
      static_cast<std::uint32_t>(std::max<std::int64_t>(horizon - 1 - next_, 0) / pattern_.every);
  moved_ += whole * pattern_.words;
  runs_left_ -= whole;
  next_ += std::int64_t{whole} * pattern_.every;
  move(std::min(horizon, next_ + left_in_run_));
  return begin;
}

Cycles StreamCredit::move(std::int64_t horizon) {
  Cycles begin;
  if (next_ >= horizon) return begin;
  if (runs_left_ != 0 && next_ + left_in_run_ < horizon) return move_free_runs(horizon);
  const auto span = static_cast<std::uint32_t>(horizon - 1 - next_);
  const std::uint32_t more = stride_ == 1 ? span : span / stride_;
  const std::int64_t last = next_ + (std::int64_t{more} * stride_);
  if (moved_ >= free_words_) {
    // Beats and words both come at an even pace, so the first word or the last waits longest.
    const Planned& burst = bursts_[supplying_];
    begin = std::max(usable(burst, moved_) - Cycles{next_},
                     usable(burst, moved_ + more) - Cycles{last});
  } else {
    begin = opened_ - Cycles{next_};
  }
  moved_ += more + 1;
  left_in_run_ -= more + 1;
  next_ = last + stride_;
  if (left_in_run_ == 0 && runs_left_ != 0) {
    --runs_left_;
    left_in_run_ = pattern_.words;
    next_ += pattern_.every - pattern_.words;
  }
  return begin;
}

}  // namespace pqvp
