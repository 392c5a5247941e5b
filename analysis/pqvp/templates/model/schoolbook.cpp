// A multiplier with `lanes` multiply-accumulate units. pqvp builds this file when it is first used,
// and again after each change.

#include "models/accelerators/design.hpp"
#include "models/accelerators/multiplier.hpp"

namespace {

using namespace pqvp;

class Schoolbook final : public Multiplier {
 public:
  static constexpr const char* help = "A schoolbook multiplier.";

  // Each parameter can be set in a platform file or with --set, and can be swept.
  struct Config {
    std::string ring = "saber";
    std::uint32_t lanes = 64;

    void declare(Parameters& p) {
      p.choice("ring", ring, ring_names_where(fits), "The ring that the core is built for.");
      p.integer("lanes", lanes, {1, 4096}, "", "Coefficient products in a cycle.");
    }
  };

  explicit Schoolbook(const Config& config)
      : Multiplier(traits_for(offered_ring("schoolbook", config.ring, fits))),
        lanes_(config.lanes) {}

  [[nodiscard]] CoreDescription describe() const override {
    CoreDescription core{.design = 0x100};
    core.streams[small_stream] = {.operand = "small", .word_bytes = 1};
    core.streams[large_stream] = {.operand = "large", .word_bytes = 2};
    core.streams[output_stream] = {.operand = "product", .word_bytes = 2};
    core.counters = {{"idle_lanes", "", "Lanes that had no work in a compute cycle."}};
    return core;
  }

  // Each co_yield is a step: so many cycles of a phase, and the words that move in them.
  Process run(Job job) override {
    if (const JobError error = refusal(job); error != JobError::none) {
      co_yield load(one_cycle);
      co_return error;
    }
    const std::uint32_t n = ring_of(job).n;
    const std::uint32_t cycles = ceil_div(n * n, lanes_);
    counts_ = {(cycles * lanes_) - (n * n)};

    co_yield load(Cycles{n}).taking(small_stream, n).taking(large_stream, n);
    if (!multiply(job)) co_return JobError::operand;
    co_yield compute(Cycles{cycles});
    co_yield output(Cycles{n}).giving(n);
    co_return JobError::none;
  }

  Process zeroize() override {
    wipe();
    co_yield load(Cycles{traits().ring->n});
    co_return JobError::none;
  }

  [[nodiscard]] std::span<const std::uint32_t> counters() const override { return counts_; }

 private:
  // A binary ring packs eight small coefficients in a byte, which this core does not take.
  static bool fits(const pqvp_ring& ring) { return !pqvp_small_is_binary(&ring); }

  static MultiplierTraits traits_for(const pqvp_ring& ring) {
    return {.ring = &ring, .rings = rings_covered_by(ring)};
  }

  std::uint32_t lanes_;
  std::array<std::uint32_t, 1> counts_{};
};

const Registration<Schoolbook> registration("schoolbook");

}  // namespace
