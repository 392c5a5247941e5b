#include "models/accelerators/ntt/stream.hpp"

#include <algorithm>
#include <cstring>

#include "models/accelerators/ntt/formats.hpp"

namespace pqvp::ntt {
namespace {

constexpr std::uint32_t word_bits = 64;
constexpr std::uint32_t widest_field = 24;
constexpr std::uint32_t keccak_rounds = 24;
/// Register stages between the gearbox and the polynomial RAM, in each direction.
constexpr Cycles decoder_depth{2};
constexpr Cycles encoder_depth{5};

}  // namespace

void StreamUnit::begin(const Job& job, std::uint32_t q) {
  job_ = job;
  q_ = q;
  failed = false;
}

std::uint64_t StreamUnit::next_word(const Instruction& instruction) {
  std::uint64_t word = 0;
  auto* const bytes = reinterpret_cast<std::uint8_t*>(&word);
  const std::size_t at = std::size_t{word_bytes} * words_read_++;
  switch (instruction.source) {
    case Source::zero:
      break;
    case Source::ram:
      std::memcpy(bytes, &ram_.at((std::size_t{instruction.from} * word_bytes) + at), word_bytes);
      break;
    case Source::sponge:
      pqvp_sponge_squeeze(&sponge_, bytes, word_bytes);
      break;
    case Source::nonce:
    case Source::indices:
      return instruction.value;
    case Source::marks:
      for (std::size_t i = 0; i < 32; ++i) word |= std::uint64_t{marks_.at((4 * at) + i)} << 2 * i;
      break;
    case Source::verdict:
      return failed ? 0 : 1;
    default: {
      auto& rest = job_.in.at(port_of(instruction.source));
      const std::size_t count = std::min<std::size_t>(word_bytes, rest.size());
      std::ranges::copy(rest.first(count), bytes);
      rest = rest.subspan(count);
    }
  }
  return word;
}

void StreamUnit::put_word(const Instruction& instruction, std::uint64_t word) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&word);
  const std::size_t at = std::size_t{word_bytes} * words_written_++;
  const auto place = [&](std::size_t first) { return &ram_.at((first * word_bytes) + at); };
  const auto count = [&] { return std::min<std::size_t>(word_bytes, instruction.bytes - at); };
  const Sink sink = instruction.sink;
  if (sink == Sink::port) std::copy_n(bytes, count(), &job_.out[at]);
  if (sink == Sink::sponge) pqvp_sponge_absorb(&sponge_, bytes, count());
  if (sink == Sink::compare) failed |= std::memcmp(place(instruction.from), bytes, word_bytes) != 0;
  if (sink == Sink::ram || (sink == Sink::ram_if_failed && failed)) {
    std::copy_n(bytes, word_bytes, place(instruction.to));
  }
}

std::vector<Step> StreamUnit::steps_of_move(const Instruction& instruction) {
  const bool absorbs = instruction.sink == Sink::sponge;
  const bool hashes = absorbs || instruction.source == Source::sponge;
  const bool pads = absorbs && !instruction.open;
  if (instruction.fresh) {
    words_left_ = rate_ =
        pqvp_hash_rate(static_cast<pqvp_hash_function>(instruction.function)) / word_bytes;
  }
  std::vector<Step> steps;
  // The padding shares a cycle with a partial last word, or else has one of its own.
  std::uint32_t words = ceil_div(instruction.bytes, word_bytes);
  for (std::uint32_t left = pads ? (instruction.bytes / word_bytes) + 1 : words; left != 0;) {
    if (hashes && words_left_ == 0) {
      steps.push_back(compute(Cycles{keccak_rounds}));
      words_left_ = rate_;
    }
    const std::uint32_t count = std::min(words != 0 ? words : left, hashes ? words_left_ : left);
    const Cycles cycles{count};
    if (instruction.sink == Sink::port) {
      steps.push_back(output(cycles).giving(count));
    } else if (port_of(instruction.source) < input_streams && words != 0) {
      steps.push_back(load(cycles).taking(port_of(instruction.source), count));
    } else {
      steps.push_back(compute(cycles));
    }
    words -= std::min(words, count);
    left -= count;
    if (hashes) words_left_ -= count;
  }
  if (pads) words_left_ = 0;
  return steps;
}

void StreamUnit::move(const Instruction& instruction) {
  words_read_ = words_written_ = 0;
  if (instruction.fresh) {
    pqvp_sponge_begin(&sponge_, static_cast<pqvp_hash_function>(instruction.function));
  }
  while (words_written_ * word_bytes < instruction.bytes) {
    put_word(instruction, next_word(instruction));
  }
  if (instruction.sink == Sink::sponge && !instruction.open) pqvp_sponge_finish(&sponge_);
}

std::uint32_t StreamUnit::next_field(const Instruction& instruction, std::uint32_t bits) {
  std::uint64_t field = pending_;
  if (pending_bits_ >= bits) {
    pending_ >>= bits;
  } else {
    const std::uint64_t word = next_word(instruction);
    field |= word << pending_bits_;
    pending_ = word >> (bits - pending_bits_);
    pending_bits_ += word_bits;
  }
  pending_bits_ -= bits;
  return field % (1U << bits);
}

/// The gearbox takes a word in any cycle in which it has room, and the source has one. `cycle` is
/// called in each in which it holds `bits`.
template <typename Cycle>
Cycles StreamUnit::feed(const Instruction& instruction, std::uint32_t bits, Cycle cycle) {
  const bool hashes = instruction.source == Source::sponge;
  std::uint32_t held = 0;
  std::uint32_t round = 0;
  for (Cycles spent = one_cycle;; spent += one_cycle) {
    const Use use = held >= bits ? cycle() : Use::keep;
    if (use == Use::finish) return spent;
    if (use == Use::take) held -= bits;
    if (hashes && words_left_ == 0) {
      if (++round % keccak_rounds == 0) words_left_ = rate_;
    } else if (held <= lanes_ * widest_field) {
      held += word_bits;
      if (hashes) --words_left_;
    }
  }
}

Cycles StreamUnit::decode(const Instruction& instruction, Polynomial& polynomial) {
  std::uint32_t filled = 0;
  return decoder_depth + feed(instruction, lanes_ * instruction.bits, [&] {
           for (std::uint32_t lane = 0; lane < lanes_ && filled < n; ++lane) {
             const Converted got =
                 decoded(instruction, next_field(instruction, instruction.bits), q_);
             failed |= got.fails;
             if (!got.skipped) polynomial[filled++] = got.value;
           }
           return filled == n ? Use::finish : Use::take;
         });
}

Cycles StreamUnit::encode(const Instruction& instruction, const Polynomial& polynomial) {
  const std::uint32_t bits = instruction.bits;
  for (std::uint32_t i = 0; i < n; ++i) {
    const Converted got = encoded(instruction, polynomial[i], q_, marks_[i] != 0);
    failed |= got.fails;
    if (instruction.format == Format::parity) marks_[i] = got.value;
    const std::uint64_t field = got.value % (1U << bits);
    pending_ |= field << pending_bits_;
    pending_bits_ += bits;
    if (pending_bits_ < word_bits) continue;
    put_word(instruction, pending_);
    pending_bits_ -= word_bits;
    pending_ = field >> (bits - pending_bits_);
  }
  // It reads no faster than the words can leave.
  const std::uint32_t pace = std::max(1U, ceil_div(lanes_ * bits, word_bits));
  return Cycles{std::int64_t{n} / lanes_ * pace} + encoder_depth;
}

/// Each byte takes two cycles, in which it moves one mark and sets another.
Cycles StreamUnit::sample_ball(const Instruction& instruction) {
  std::uint64_t signs = 0;
  std::uint32_t cycles = 0;
  std::uint32_t i = n - instruction.limit;
  return feed(instruction, 8, [&] {
    if (++cycles % 2 != 0) return Use::keep;
    const std::uint64_t j = next_field(instruction, 8);
    if (cycles <= 2 * sizeof signs) {
      signs = signs >> 8U | j << 56U;
    } else if (j <= i) {
      marks_[i++] = marks_[j];
      marks_[j] = signs % 2 != 0 ? 3 : 1;
      signs /= 2;
    }
    return i == n ? Use::finish : Use::take;
  });
}

/// It reads all the hints' bytes each time, so none can make it take longer.
Cycles StreamUnit::read_hints(const Instruction& instruction) {
  const bool is_last_row = instruction.value == instruction.bytes;
  std::uint32_t at = 0;
  std::uint32_t before = 0;
  return feed(instruction, 8, [&] {
    const std::uint32_t byte = next_field(instruction, 8);
    if (at == instruction.value) {
      failed |= byte < hints_end_ || byte > instruction.limit;
      hints_begin_ = hints_end_;
      hints_end_ = byte;
    } else if (at < instruction.limit && at >= hints_end_) {
      failed |= is_last_row && byte != 0;
    } else if (at < instruction.limit && at >= hints_begin_) {
      failed |= at != hints_begin_ && byte <= before;
      marks_[byte] = 1;
    }
    before = byte;
    return ++at == instruction.bytes ? Use::finish : Use::take;
  });
}

Cycles StreamUnit::write_hints(const Instruction& instruction) {
  const auto hints = std::span(ram_).subspan(std::size_t{instruction.to} * word_bytes);
  for (std::uint32_t i = 0; i < n; ++i) {
    if (marks_[i] == 0) continue;
    failed |= hints_end_ == instruction.limit;
    if (hints_end_ != instruction.limit) hints[hints_end_++] = i;
  }
  hints[instruction.value] = hints_end_;
  return Cycles{n} + one_cycle;
}

Cycles StreamUnit::convert(const Instruction& instruction, Polynomial* polynomial) {
  words_read_ = words_written_ = pending_bits_ = 0;
  pending_ = 0;
  if (instruction.fresh) marks_.fill(0);
  if (instruction.op == Op::decode) return setup + decode(instruction, *polynomial);
  if (instruction.op == Op::encode) return setup + encode(instruction, *polynomial);
  if (instruction.op == Op::ball) return setup + sample_ball(instruction);
  if (instruction.value == instruction.limit) hints_begin_ = hints_end_ = 0;
  return setup +
         (instruction.op == Op::read_hints ? read_hints(instruction) : write_hints(instruction));
}

}  // namespace pqvp::ntt
