#include "rtl-bridge/runner/core_shadow.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

std::string phase_name(std::size_t phase) {
  constexpr std::array names{"load", "compute", "output", "no phase"};
  return names.at(phase);
}

std::string error_name(std::size_t error) {
  constexpr std::array names{"no error", "a command error", "a length error", "an operand error",
                             "a state error"};
  return error < names.size() ? names.at(error) : fmt::format("error {}", error);
}

std::string hex(std::span<const std::uint8_t> word) {
  return fmt::format("0x{:02x}", fmt::join(word.rbegin(), word.rend(), ""));
}

}  // namespace

std::string Departure::sentence() const {
  return fmt::format(
      "the core departs from its model in job {}, core cycle {}, at {} word {} "
      "({}): it has {} where the model has {}",
      job, cycle, stream.empty() ? "output" : stream, word, what, got, expected);
}

std::span<std::uint8_t> CoreShadow::Stream::word() {
  const std::size_t offset = std::min<std::size_t>(moved * shape.word_bytes, bytes.size());
  return std::span(bytes).subspan(offset,
                                  std::min<std::size_t>(shape.word_bytes, bytes.size() - offset));
}

CoreShadow::CoreShadow(Core& model, const RtlInstance& rtl) : model_(model), probe_(rtl) {
  const CoreDescription description = model.describe();
  for (std::size_t s = 0; s < stream_count; ++s) {
    const std::string port = s == output_stream ? "out" : fmt::format("in{}", s);
    streams_[s] = {description.streams[s], rtl.pin("probe_" + port + "_o")};
    const auto widths = rtl.find("probe_bits_o");
    if (!widths) continue;  // An outer core's were checked as it was wired.
    const auto bits = widths->get() >> (16 * s) & 0xFFFFU;
    const auto needed = 8 * std::max(description.streams[s].word_bytes, 1U);
    if (bits == needed) continue;
    throw InputError("core_rtl", fmt::format("has a port {}_{} of {} bits, but the model's word "
                                             "has {}; change the port, or the model's parameters",
                                             port, s == output_stream ? 'o' : 'i', bits, needed));
  }
}

std::optional<Departure> CoreShadow::sample() {
  if (probe_.clears()) {
    step_ = nullptr;
    process_ = {};
    model_.forget();
  } else if (probe_.starts()) {
    start();
  } else if (step_ != nullptr) {
    return follow();
  }
  return std::nullopt;
}

void CoreShadow::start() {
  const RtlJob given = probe_.job();
  Job job{.command = given.command};
  for (std::size_t s = 0; s < stream_count; ++s) {
    Stream& stream = streams_[s];
    stream.bytes.assign(given.lengths[s], 0);
    stream.moved = 0;
    if (s != output_stream) job.in[s] = stream.bytes;
  }
  job.out = streams_[output_stream].bytes;
  process_ = given.zeroize ? model_.zeroize() : model_.run(job);
  ++job_;
  cycle_ = position_ = 0;
  step_ = process_.next();
  settle();
}

void CoreShadow::settle() {
  for (; step_ != nullptr && position_ == step_->cycles.count(); position_ = 0) {
    step_ = process_.next();
  }
}

bool CoreShadow::moves(std::size_t stream) const {
  const auto [words, after, every, times] = step_->streams[stream];
  if (times == 0 || position_ < after) return false;
  const std::int64_t since = position_ - after;
  return times == 1 ? since < words : since / every < times && since % every < words;
}

std::optional<Departure> CoreShadow::follow() {
  // What the core asks for is compared in a stall too: a wrong request may be the stall's cause.
  const RtlStep rtl = probe_.step();
  for (std::size_t s = 0; s < stream_count; ++s) {
    if (rtl.moves[s] == moves(s)) continue;
    const auto says = [](bool word) { return word ? "a word" : "no word"; };
    return departure(s == output_stream ? "give" : "take", says(moves(s)), says(rtl.moves[s]), s);
  }
  if (const auto phase = static_cast<std::size_t>(step_->phase); rtl.phase != phase) {
    return departure("phase", phase_name(phase), phase_name(rtl.phase));
  }
  if (!probe_.advances()) return std::nullopt;

  if (auto wrong = move_words()) return wrong;
  ++position_;
  settle();
  if (rtl.last != (step_ == nullptr)) {
    const auto says = [](bool last) { return last ? "the job's end" : "more cycles"; };
    return departure("end", says(step_ == nullptr), says(rtl.last));
  }
  if (rtl.last && rtl.error != static_cast<std::size_t>(process_.error())) {
    return departure("error", error_name(static_cast<std::size_t>(process_.error())),
                     error_name(rtl.error));
  }
  ++cycle_;
  return std::nullopt;
}

std::optional<Departure> CoreShadow::move_words() {
  for (std::size_t s = 0; s < stream_count; ++s) {
    if (!moves(s)) continue;
    Stream& stream = streams_[s];
    const auto word = stream.word();
    if (s == output_stream) {
      std::vector<std::uint8_t> given(word.size());
      stream.pin.read(given);
      if (!std::ranges::equal(given, word)) return departure("data", hex(word), hex(given), s);
    } else {
      stream.pin.read(word);
    }
    ++stream.moved;
  }
  return std::nullopt;
}

Departure CoreShadow::departure(const std::string& what, std::string expected, std::string got,
                                std::optional<std::size_t> stream) const {
  std::string name = stream ? streams_[*stream].shape.operand : "";
  if (stream && name.empty()) name = fmt::format("in{}", *stream);
  return {job_,          cycle_, streams_[stream.value_or(output_stream)].moved,
          name,          what,   std::move(expected),
          std::move(got)};
}

}  // namespace pqvp
