#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "models/accelerators/design.hpp"
#include "models/accelerators/keccak/keccak.hpp"
#include "models/accelerators/multiplier.hpp"
#include "models/accelerators/schemes.hpp"

namespace pqvp {
namespace {

/// Those whose cycles can be given. Each also stands for its form with an external mu.
constexpr std::array operation_names{"keygen", "encaps", "decaps", "sign", "verify"};

/// A core of which only the figures are given. It reads all its inputs, computes for as long as it
/// is told to, and then writes. docs/study/whatif.md describes it.
class WhatIf final : public Multiplier {
 public:
  static constexpr const char* help =
      "An accelerator with no design yet: right answers, in the cycles and area that you assume.";

  enum class Service : std::uint8_t { product, hash, scheme };

  struct Config {
    Service offers = Service::product;
    std::string ring = "saber";
    std::string scheme = "saber";
    std::uint32_t compute = 256;
    std::array<std::uint32_t, operation_names.size()> operations{};
    std::uint32_t input_bytes = 8;
    std::uint32_t small_bytes = 0;
    std::uint32_t output_bytes = 8;
    bool accumulates = true;
    std::array<std::int64_t, 4> area{-1, -1, -1, -1};

    void declare(Parameters& p);
  };

  /// Throws an InputError for a setting of another service.
  explicit WhatIf(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  [[nodiscard]] pqvp_services services() const override;
  Process run(Job job) override;
  Process zeroize() override;
  void forget() override;

 private:
  [[nodiscard]] std::string assumptions() const;
  [[nodiscard]] JobError hash_refusal(const Job& job) const;
  [[nodiscard]] JobError scheme_refusal(const Job& job) const;
  /// These write the job's output, and give its compute cycles; nothing if an input is not valid.
  std::optional<Cycles> calculate(const Job& job);
  Cycles hash(const Job& job);
  std::optional<Cycles> operate(const Job& job);

  Config config_;
  const pqvp_scheme& scheme_;
  std::array<std::uint32_t, stream_count> word_bytes_{};
  pqvp_sponge sponge_{};
  std::optional<std::size_t> squeezed_;          ///< bytes, of a SHAKE that may go on
  std::vector<std::vector<std::uint8_t>> held_;  ///< outputs of the last operation, yet to be read
};

using Service = WhatIf::Service;

const Registration<WhatIf> registration("whatif");

constexpr std::array area_names{"luts", "flip_flops", "dsps", "rams"};
/// Commands of the service `hash`.
constexpr std::uint32_t squeeze = 4;
constexpr std::uint32_t permute = 32;

MultiplierTraits traits_of(const WhatIf::Config& config) {
  const pqvp_ring& ring = offered_ring("whatif", config.ring, [](auto&) { return true; });
  return {.ring = &ring,
          .rings = rings_covered_by(ring),
          .longest_sum = config.accumulates ? MultiplierTraits::unlimited : 1};
}

void WhatIf::Config::declare(Parameters& p) {
  constexpr std::int64_t most = 1'000'000'000;
  std::vector<std::string> schemes;
  for (const pqvp_scheme& each : all_schemes()) schemes.emplace_back(each.name);
  p.choice("offers", offers, {"product", "hash", "scheme"}, "The service that it offers.");
  p.choice("ring", ring, ring_names_where([](auto&) { return true; }), "Of its products.");
  p.choice("scheme", scheme, schemes, "The one whose operations it runs.");
  p.integer("compute", compute, {1, most}, "cycles",
            "For a product, a Keccak permutation or an operation, beyond reading and writing.");
  for (std::size_t i = 0; i < operations.size(); ++i) {
    p.integer(operation_names.at(i), operations[i], {0, most}, "cycles",
              "In place of compute, for this operation of a scheme; 0 for compute.");
  }
  p.size("input_bytes", input_bytes, {1, 256}, "Taken from each input in a cycle.");
  p.size("small_bytes", small_bytes, {0, 256}, "The same for a small operand; 0 for input_bytes.");
  p.size("output_bytes", output_bytes, {1, 256}, "Given in a cycle.");
  p.boolean("accumulates", accumulates, "Whether it can keep a product, and add the next to it.");
  for (std::size_t i = 0; i < area.size(); ++i) {
    p.integer(area_names.at(i), area[i], {-1, most}, "", "Of its core; -1 if not known.");
  }
}

WhatIf::WhatIf(const Config& config)
    : Multiplier(traits_of(config)), config_(config), scheme_(scheme_named(config.scheme)) {
  const auto only_for = [&](Service service, const char* name, bool is_set) {
    if (!is_set || config.offers == service) return;
    throw InputError(name, std::string("is only for `offers: ") +
                               (service == Service::product ? "product" : "scheme") + "`; drop it");
  };
  const Config usual;
  only_for(Service::product, "ring", config.ring != usual.ring);
  only_for(Service::product, "small_bytes", config.small_bytes != 0);
  only_for(Service::product, "accumulates", !config.accumulates);
  only_for(Service::scheme, "scheme", config.scheme != usual.scheme);
  for (std::size_t i = 0; i < config.operations.size(); ++i) {
    const std::string name = operation_names.at(i);
    only_for(Service::scheme, name.c_str(), config.operations[i] != 0);
    const auto is_it = [&](const pqvp_operation& each) { return name == each.name; };
    // The default scheme may yet follow the workload's.
    if (config.operations[i] != 0 && config.scheme != usual.scheme &&
        std::ranges::none_of(scheme_.kind->operations, is_it)) {
      throw InputError(name, "is no operation of " + config.scheme + "; drop it");
    }
  }
  word_bytes_ = {config.small_bytes != 0 ? config.small_bytes : config.input_bytes,
                 config.offers == Service::hash ? 0 : config.input_bytes,
                 scheme_.kind == &pqvp_signatures ? config.input_bytes : 0, config.output_bytes};
}

std::string WhatIf::assumptions() const {
  std::string text = fmt::format("compute {}", config_.compute);
  const auto add = [&](const char* name, std::int64_t value, bool is_given) {
    if (is_given) text += fmt::format(", {} {}", name, value);
  };
  for (std::size_t i = 0; const std::uint32_t cycles : config_.operations) {
    add(operation_names.at(i++), cycles, cycles != 0);
  }
  add("input_bytes", config_.input_bytes, true);
  add("small_bytes", config_.small_bytes, config_.small_bytes != 0);
  add("output_bytes", config_.output_bytes, true);
  for (std::size_t i = 0; const auto area : config_.area) add(area_names.at(i++), area, area >= 0);
  return config_.accumulates ? text : text + ", no sums";
}

CoreDescription WhatIf::describe() const {
  constexpr std::array<std::array<const char*, stream_count>, 3> operands{
      {{"small", "large", "", "product"},
       {"message", "", "", "digest"},
       {"first", "second", "", "result"}}};
  CoreDescription description{.design = 0xFF, .assumptions = assumptions()};
  for (std::size_t s = 0; s < stream_count; ++s) {
    description.streams[s] = {operands.at(static_cast<std::size_t>(config_.offers))[s],
                              word_bytes_[s]};
  }
  if (word_bytes_[2] != 0) description.streams[2] = {"third", word_bytes_[2]};
  for (std::size_t i = 0; i < area_names.size(); ++i) {
    if (config_.area[i] >= 0) description.assumed_area[area_names[i]] = config_.area[i];
  }
  return description;
}

pqvp_services WhatIf::services() const {
  if (config_.offers == Service::product) return Multiplier::services();
  if (config_.offers == Service::hash) {
    return {.hash = {.functions = PQVP_ALL_HASH_FUNCTIONS, .permutes = true}};
  }
  return {.scheme = scheme_service({scheme_.name})};
}

JobError WhatIf::hash_refusal(const Job& job) const {
  if (job.command > squeeze && job.command != permute) return JobError::command;
  const bool moves_state =
      job.in[0].size() == PQVP_STATE_BYTES && job.out.size() == PQVP_STATE_BYTES;
  const std::size_t digest_bytes = job.command == PQVP_SHA3_256 ? 32 : 64;
  if (!job.in[1].empty() || !job.in[2].empty() || (job.command == squeeze && !job.in[0].empty()) ||
      (job.command == permute && !moves_state) ||
      (job.command < PQVP_SHAKE128 && job.out.size() > digest_bytes)) {
    return JobError::length;
  }
  return job.command == squeeze && !squeezed_ ? JobError::state : JobError::none;
}

JobError WhatIf::scheme_refusal(const Job& job) const {
  const std::uint32_t operation = job.command & 0xFFU;
  const bool reads_out = operation == PQVP_NEXT_OUTPUT;
  if (job.command >> 8U != scheme_.id || (!reads_out && operation >= scheme_.kind->plain)) {
    return JobError::command;
  }
  if (reads_out && held_.empty()) return JobError::state;
  const pqvp_operation does = reads_out ? pqvp_operation{} : scheme_.kind->operations[operation];
  const std::vector<unsigned> inputs = fields_in(does.inputs);
  bool suits = job.out.size() ==
               (reads_out ? held_.front().size() : scheme_.bytes[fields_in(does.outputs).front()]);
  for (std::size_t s = 0; s < input_streams; ++s) {
    const std::size_t bytes = s < inputs.size() ? scheme_.bytes[inputs[s]] : 0;
    suits &= job.in[s].size() == bytes || (s < inputs.size() && bytes == 0);
  }
  return suits ? JobError::none : JobError::length;
}

Cycles WhatIf::hash(const Job& job) {
  if (job.command == permute) {
    permute_state(job);
    squeezed_.reset();
    return Cycles{config_.compute};
  }
  if (job.command != squeeze) {
    pqvp_sponge_begin(&sponge_, static_cast<pqvp_hash_function>(job.command));
    pqvp_sponge_absorb(&sponge_, job.in[0].data(), job.in[0].size());
    pqvp_sponge_finish(&sponge_);
    squeezed_ = 0;
  }
  pqvp_sponge_squeeze(&sponge_, job.out.data(), job.out.size());
  // Each whole block of the message takes one, and so does each block of output that is begun.
  const std::size_t rate = pqvp_hash_rate(sponge_.function);
  const auto begun = [&] { return (*squeezed_ + rate - 1) / rate; };
  std::size_t permutations = (job.in[0].size() / rate) - begun();
  *squeezed_ += job.out.size();
  permutations += begun();
  if (job.command < PQVP_SHAKE128) squeezed_.reset();
  return Cycles{config_.compute} * static_cast<std::int64_t>(permutations);
}

std::optional<Cycles> WhatIf::operate(const Job& job) {
  Cycles cycles;
  if (const std::uint32_t operation = job.command & 0xFFU; operation != PQVP_NEXT_OUTPUT) {
    held_ = outputs_of(scheme_, operation, job.in);
    if (held_.empty()) return std::nullopt;
    cycles = Cycles{config_.compute};
    const std::string_view name = scheme_.kind->operations[operation].name;
    for (std::size_t i = 0; const std::uint32_t own : config_.operations) {
      if (name.starts_with(operation_names.at(i++)) && own != 0) cycles = Cycles{own};
    }
  }
  std::ranges::copy(held_.front(), job.out.begin());
  held_.erase(held_.begin());
  return cycles;
}

std::optional<Cycles> WhatIf::calculate(const Job& job) {
  if (config_.offers == Service::hash) return hash(job);
  if (config_.offers == Service::scheme) return operate(job);
  return multiply(job) ? std::optional(Cycles{config_.compute}) : std::nullopt;
}

Process WhatIf::run(Job job) {
  const JobError error = config_.offers == Service::product ? refusal(job)
                         : config_.offers == Service::hash  ? hash_refusal(job)
                                                            : scheme_refusal(job);
  // The inputs load side by side. A job with none still takes the cycle in which it is checked.
  Step loading = load(one_cycle);
  for (std::size_t s = 0; s < input_streams && error == JobError::none; ++s) {
    if (job.in[s].empty()) continue;
    const auto words = ceil_div(static_cast<std::uint32_t>(job.in[s].size()), word_bytes_[s]);
    loading = loading.taking(s, words);
    loading.cycles = std::max(loading.cycles, Cycles{words});
  }
  co_yield loading;
  if (error != JobError::none) co_return error;
  const std::optional<Cycles> computing = calculate(job);
  if (!computing) co_return JobError::operand;
  if (*computing != Cycles{}) co_yield compute(*computing);
  const auto words = ceil_div(static_cast<std::uint32_t>(job.out.size()), config_.output_bytes);
  if (words != 0) co_yield output(Cycles{words}).giving(words);
  co_return JobError::none;
}

void WhatIf::forget() {
  Multiplier::forget();
  squeezed_.reset();
  held_.clear();
}

Process WhatIf::zeroize() {
  wipe();
  sponge_ = {};
  co_yield load(one_cycle);
  co_return JobError::none;
}

}  // namespace
}  // namespace pqvp
