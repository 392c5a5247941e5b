// A plug-in: a multiplier for any ring, whose operand layout is a parameter.

#include "models/accelerators/design.hpp"
#include "models/accelerators/multiplier.hpp"

namespace pqvp {
namespace {

bool any_ring(const pqvp_ring& /*ring*/) { return true; }

class AnyLayout final : public Multiplier {
 public:
  static constexpr const char* help = "";

  struct Config : MultiplierTraits {
    std::string ring_name = "saber";

    void declare(Parameters& p) {
      p.choice("ring", ring_name, ring_names_where(any_ring), "");
      p.boolean("takes_addend", takes_addend, "");
      p.boolean("large_top_first", large_top_first, "");
      p.boolean("product_top_first", product_top_first, "");
    }
  };

  explicit AnyLayout(const Config& config) : Multiplier(traits_of(config)) {}

  [[nodiscard]] CoreDescription describe() const override {
    return {
        .design = 0x100,
        .streams = {
            {{"small", 1}, {"large", 1}, {"addend", traits().takes_addend ? 1U : 0}, {"out", 1}}}};
  }

  Process run(Job job) override {
    if (const JobError error = refusal(job); error != JobError::none) {
      co_yield load(one_cycle);
      co_return error;
    }
    for (std::size_t s = 0; s < input_streams; ++s) {
      const auto bytes = static_cast<std::uint32_t>(job.in[s].size());
      if (bytes != 0) co_yield load(Cycles{bytes}).taking(s, bytes);
    }
    if (!multiply(job)) co_return JobError::operand;
    const auto bytes = static_cast<std::uint32_t>(job.out.size());
    co_yield output(Cycles{bytes}).giving(bytes);
    co_return JobError::none;
  }

  Process zeroize() override {
    co_yield load(one_cycle);
    co_return JobError::none;
  }

 private:
  static MultiplierTraits traits_of(const Config& config) {
    MultiplierTraits traits = static_cast<const MultiplierTraits&>(config);
    traits.ring = pqvp_ring_by_name(config.ring_name.c_str());
    traits.rings = {traits.ring};
    return traits;
  }
};

const Registration<AnyLayout> registration("any");

}  // namespace
}  // namespace pqvp
