#include "models/accelerators/coprocessor/coprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "models/accelerators/design.hpp"
#include "models/accelerators/schemes.hpp"

namespace pqvp {
namespace {

const Registration<Coprocessor> registration(
    "copma-coprocessor", {.tested = {""},
                          .measured = {"v=8 fifo=64 queue=3 bus.width=32",
                                       "v=16 fifo=256 queue=4 unaligned=false bus.width=128"},
                          .corners = {"v=4", "v=128 bus.width=128"}});

using namespace coprocessor;

/// The name of each Block's counter, and what it does in its cycles.
constexpr std::array<std::pair<const char*, const char*>, block_count> blocks{{
    {"control", "instructions were fetched and decoded"},
    {"keccak", "the Keccak block absorbed, permuted or squeezed"},
    {"sampler", "the binomial sampler ran"},
    {"copma_load", "COPMA loaded its operands"},
    {"copma_calculate", "COPMA multiplied"},
    {"copma_output", "COPMA gave a sum"},
    {"add_round", "add-and-round ran"},
    {"add_pack", "add-and-pack ran"},
    {"unpack", "the unpack block ran"},
    {"verify", "verify ran"},
    {"cmov", "the conditional move ran"},
    {"copy", "copy ran"},
}};

enum class Kind : std::uint8_t { program, write, run, read };

/// A job's command and lengths.
struct Request {
  explicit Request(const Job& job)
      : kind(static_cast<Kind>(job.command & 3U)),
        address((job.command >> 16U) & Instruction::field_max),
        bytes(static_cast<std::uint32_t>(kind == Kind::read ? job.out.size() : job.in[0].size())),
        words(ceil_div(bytes, word_bytes)) {}

  Kind kind;
  std::uint32_t address;
  std::uint32_t bytes;
  std::uint32_t words;
};

JobError refusal(const Job& job) {
  const auto [kind, address, bytes, words] = Request(job);
  const bool addressed = kind == Kind::write || kind == Kind::read;
  if (job.command != (static_cast<std::uint32_t>(kind) | (addressed ? address << 16U : 0))) {
    return JobError::command;
  }
  if (job.in[0].size() + job.in[1].size() + job.in[2].size() + job.out.size() != bytes ||
      (bytes == 0) != (kind == Kind::run) ||
      (kind == Kind::program && (bytes % word_bytes != 0 || words > program_words))) {
    return JobError::length;
  }
  return address + words > data_words ? JobError::operand : JobError::none;
}

}  // namespace

void Coprocessor::Config::declare(Parameters& parameters) {
  parameters.integer("v", v, {4, 128, true}, "coefficients", "Products that COPMA adds a cycle.");
}

pqvp_services Coprocessor::services() const {
  return {.scheme = scheme_service({"saber", "lightsaber", "firesaber"}, "coprocessor")};
}

CoreDescription Coprocessor::describe() const {
  CoreRtl rtl{.module = "pqvp_coprocessor_core", .parameters = {{"V", v_}}};
  const auto add = [&](const char* stem, std::initializer_list<const char*> parts) {
    for (const char* part : parts) rtl.files.push_back(fmt::format("{}_{}.sv", stem, part));
  };
  add("common/pqvp", {"multiplier_pkg", "precalculator", "delay_line"});
  add("copma/pqvp_copma", {"csr1", "csr2", "multiplication", "accumulation", "datapath"});
  add("keccak/pqvp_keccak", {"pkg", "round", "sponge"});
  add("coprocessor/pqvp_coprocessor", {"pkg", "ram", "decoder", "control", "reader", "operands",
                                       "writer", "blocks", "keccak", "multiplier", "core"});

  CoreDescription description{.design = 7, .rtl = rtl};
  description.streams[0] = {"input", word_bytes};
  description.streams[output_stream] = {"output", word_bytes};
  for (const auto& [name, work] : blocks) {
    description.counters.push_back({fmt::format("blocks.{}_cycles", name), "cycles",
                                    fmt::format("Compute cycles in which {}.", work)});
  }
  return description;
}

JobError Coprocessor::run_program() {
  machine_.begin_run();
  for (const std::uint64_t word : program_) {
    const auto instruction = Instruction::from_word(word);
    spent_[Block::control] += fetch_cycles + decode_cycles;
    if (const auto refused = fault(instruction)) {
      return refused->of_address ? JobError::operand : JobError::command;
    }
    if (instruction.opcode == Opcode::halt) return JobError::none;
    if (instruction.opcode == Opcode::read && !machine_.holds_sum()) return JobError::state;

    add_execution(spent_, instruction, v_);
    if (!machine_.execute(instruction)) {
      spent_[Block::control] += fetch_cycles;
      return JobError::operand;
    }
  }
  spent_[Block::control] += fetch_cycles;
  return JobError::state;
}

Process Coprocessor::run(Job job) {
  spent_ = {};
  JobError error = refusal(job);
  if (error != JobError::none) {
    co_yield load(one_cycle);
    co_return error;
  }
  const Request request(job);
  const Step taking = load(Cycles{request.words}).taking(0, request.words);
  const auto data = machine_.words(request.address, request.words);

  switch (request.kind) {
    case Kind::program:
      co_yield taking;
      program_.resize(request.words);
      std::memcpy(program_.data(), job.in[0].data(), request.bytes);
      break;
    case Kind::write:
      co_yield taking;
      std::fill(std::ranges::copy(job.in[0], data.begin()).out, data.end(), 0);
      break;
    case Kind::run:
      error = run_program();
      co_yield compute(Cycles{spent_.total()});
      break;
    case Kind::read:
      std::ranges::copy(data.first(request.bytes), job.out.begin());
      co_yield output(Cycles{ram_latency + request.words})
          .giving({.words = request.words, .after = ram_latency});
      break;
  }
  co_return error;
}

/// A write of zeros to the whole data RAM, during which everything else empties too.
Process Coprocessor::zeroize() {
  spent_ = {};
  program_.clear();
  machine_ = {};
  co_yield load(Cycles{data_words});
  co_return JobError::none;
}

}  // namespace pqvp
