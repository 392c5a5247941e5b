#include "models/accelerators/keccak/keccak.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/accelerators/design.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

const Registration<Keccak> registration(
    "keccak", {.tested = {""},
               .measured = {"fifo=128 queue=2 bus.width=32",
                            "fifo=256 unaligned=false counters=false bus.width=128"},
               .corners = {"", "rounds=24 bus.width=32"}});

constexpr std::uint32_t word_bytes = 8;

struct Command {
  explicit Command(std::uint32_t bits)
      : function(static_cast<pqvp_hash_function>(bits & 3U)),
        squeeze((bits & 4U) != 0),
        append((bits & 8U) != 0),
        open((bits & 16U) != 0),
        permute(bits == 32),
        known(permute || (bits < 32 && (!squeeze || bits == 4))) {}

  [[nodiscard]] bool shake() const { return squeeze || function >= PQVP_SHAKE128; }

  [[nodiscard]] bool suits(std::size_t in_bytes, std::size_t out_bytes) const {
    if (permute) return in_bytes == PQVP_STATE_BYTES && out_bytes == PQVP_STATE_BYTES;
    if (squeeze) return in_bytes == 0 && out_bytes != 0;
    if (open) return in_bytes != 0 && in_bytes % word_bytes == 0 && out_bytes == 0;
    return shake() || out_bytes <= (function == PQVP_SHA3_512 ? 64 : 32);
  }

  pqvp_hash_function function;
  bool squeeze, append, open, permute, known;
};

}  // namespace

void permute_state(const Job& job) {
  std::array<std::uint64_t, PQVP_STATE_BYTES / word_bytes> lanes{};
  for (std::size_t i = 0; i < PQVP_STATE_BYTES; ++i) {
    lanes[i / word_bytes] |= std::uint64_t{job.in[0][i]} << (8 * (i % word_bytes));
  }
  pqvp_keccak_f(lanes.data());
  for (std::size_t i = 0; i < PQVP_STATE_BYTES; ++i) {
    job.out[i] = static_cast<std::uint8_t>(lanes[i / word_bytes] >> (8 * (i % word_bytes)));
  }
}

void Keccak::Config::declare(Parameters& parameters) {
  parameters.integer("rounds", rounds, {1, permutation_rounds}, "rounds",
                     "Rounds of the permutation in a cycle: a divisor of 24.");
}

Keccak::Keccak(const Config& config) : rounds_(config.rounds) {
  if (rounds_ == 0 || permutation_rounds % rounds_ != 0) {
    throw InputError("rounds",
                     fmt::format("is {}, but keccak needs 1, 2, 3, 4, 6, 8, 12 or 24", rounds_));
  }
}

CoreDescription Keccak::describe() const {
  CoreDescription description{
      .design = 6,
      .rtl = {.module = "pqvp_keccak_core",
              .files = {"keccak/pqvp_keccak_pkg.sv", "keccak/pqvp_keccak_round.sv",
                        "keccak/pqvp_keccak_sponge.sv", "keccak/pqvp_keccak_core.sv"},
              .parameters = {{"RoundsPerCycle", rounds_}}}};
  description.streams[0] = {"message", word_bytes};
  description.streams[output_stream] = {"digest", word_bytes};
  return description;
}

JobError Keccak::refusal(const Job& job) const {
  const Command command(job.command);
  if (!command.known) return JobError::command;
  if (!job.in[1].empty() || !job.in[2].empty() ||
      !command.suits(job.in[0].size(), job.out.size())) {
    return JobError::length;
  }
  if ((command.squeeze && held_ != Held::shake) ||
      (command.append && (held_ != Held::message || sponge_.function != command.function))) {
    return JobError::state;
  }
  return JobError::none;
}

Process Keccak::run(Job job) {
  if (const JobError error = refusal(job); error != JobError::none) {
    co_yield load(one_cycle);
    co_return error;
  }
  const Command command(job.command);
  const Step permutation = compute(Cycles{permutation_rounds / rounds_});
  if (command.permute) {
    constexpr std::uint32_t lanes = PQVP_STATE_BYTES / word_bytes;
    held_ = Held::nothing;
    co_yield load(Cycles{lanes}).taking(0, lanes);
    co_yield permutation;
    permute_state(job);
    co_yield output(Cycles{lanes}).giving(lanes);
    co_return JobError::none;
  }

  const bool fresh = !command.squeeze && !command.append;
  const bool pads = !command.squeeze && !command.open;
  if (fresh) pqvp_sponge_begin(&sponge_, command.function);
  const auto rate = static_cast<std::uint32_t>(pqvp_hash_rate(sponge_.function) / word_bytes);
  if (fresh) lanes_left_ = rate;

  // The padding shares a cycle with a partial last word, or else has one of its own.
  const auto in_bytes = static_cast<std::uint32_t>(job.in[0].size());
  std::uint32_t words = ceil_div(in_bytes, word_bytes);
  for (std::uint32_t cycles = (in_bytes / word_bytes) + (pads ? 1 : 0); cycles != 0;) {
    if (lanes_left_ == 0) {
      co_yield permutation;
      lanes_left_ = rate;
    }
    const std::uint32_t lanes = std::min(cycles, lanes_left_);
    co_yield load(Cycles{lanes}).taking(0, std::min(lanes, words));
    words -= std::min(lanes, words);
    cycles -= lanes;
    lanes_left_ -= lanes;
  }
  if (!command.squeeze) pqvp_sponge_absorb(&sponge_, job.in[0].data(), in_bytes);
  if (pads) {
    pqvp_sponge_finish(&sponge_);
    lanes_left_ = 0;
  }

  const auto out_bytes = static_cast<std::uint32_t>(job.out.size());
  if (!command.open) pqvp_sponge_squeeze(&sponge_, job.out.data(), out_bytes);
  for (words = ceil_div(out_bytes, word_bytes); words != 0;) {
    if (lanes_left_ == 0) {
      co_yield permutation;
      lanes_left_ = rate;
    }
    const std::uint32_t lanes = std::min(words, lanes_left_);
    co_yield output(Cycles{lanes}).giving(lanes);
    words -= lanes;
    lanes_left_ -= lanes;
  }

  held_ = command.shake() && out_bytes % word_bytes == 0 ? Held::shake : Held::nothing;
  if (command.open) held_ = Held::message;
  co_return JobError::none;
}

/// The clear with which every new message begins.
Process Keccak::zeroize() {
  sponge_ = {};
  held_ = Held::nothing;
  co_yield load(one_cycle);
  co_return JobError::none;
}

}  // namespace pqvp
