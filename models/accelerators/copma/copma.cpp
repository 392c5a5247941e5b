#include "models/accelerators/copma/copma.hpp"

#include <fmt/core.h>

#include <string_view>

#include "models/accelerators/design.hpp"

namespace pqvp {
namespace {

const Registration<Copma> registration(
    "copma", {.tested = {"", "v=128 bus.width=32", "v=32 bus.width=128"},
              .measured = {"ring=lightsaber v=8 fifo=32 bus.width=32",
                           "queue=2 unaligned=false counters=false bus.width=32"},
              .corners = {"v=4", "v=128 bus.width=128"}});

bool offered(const pqvp_ring& ring) { return std::string_view(ring.name).ends_with("saber"); }

MultiplierTraits traits_of(const Copma::Config& config) {
  const pqvp_ring& ring = offered_ring("copma", config.ring, offered);
  return {
      .ring = &ring, .rings = rings_covered_by(ring), .longest_sum = MultiplierTraits::unlimited};
}

}  // namespace

void Copma::Config::declare(Parameters& parameters) {
  parameters.choice("ring", ring, ring_names_where(offered),
                    "The ring that the core is built for.");
  parameters.integer("v", v, {4, 128, true}, "coefficients",
                     "Products added a cycle, and results given a cycle.");
}

Copma::Copma(const Config& config) : Multiplier(traits_of(config)), v_(config.v) {}

CoreDescription Copma::describe() const {
  CoreRtl rtl{.module = "pqvp_copma_core",
              .parameters = {{"V", v_}, {"SmallMax", traits().ring->small_max}}};
  for (const char* part :
       {"multiplier_pkg", "job_check", "sign_magnitude", "precalculator", "delay_line"}) {
    rtl.files.push_back(fmt::format("common/pqvp_{}.sv", part));
  }
  for (const char* part :
       {"control", "csr1", "csr2", "multiplication", "accumulation", "datapath", "core"}) {
    rtl.files.push_back(fmt::format("copma/pqvp_copma_{}.sv", part));
  }

  CoreDescription description{.design = 2, .rtl = rtl};
  description.streams[small_stream] = {"small", 1};
  description.streams[large_stream] = {"large", 2};
  description.streams[output_stream] = {"product", 2 * v_};
  return description;
}

Process Copma::run(Job job) {
  if (const JobError error = refusal(job); error != JobError::none) {
    co_yield load(one_cycle);
    co_return error;
  }
  const std::uint32_t n = traits().ring->n;
  const std::uint32_t subpolynomials = n / v_;

  co_yield load(Cycles{n}).taking(small_stream, n).taking(large_stream, n);
  co_yield compute(Cycles{n} * subpolynomials);
  if (!multiply(job)) co_return JobError::operand;
  if (!job.out.empty()) co_yield output(Cycles{subpolynomials}).giving(subpolynomials);
  co_return JobError::none;
}

/// A load of zeros, during which the shorter accumulators empty too.
Process Copma::zeroize() {
  wipe();
  co_yield load(Cycles{traits().ring->n});
  co_return JobError::none;
}

}  // namespace pqvp
