#include "models/accelerators/small/small.hpp"

#include <fmt/core.h>

#include <string_view>

#include "models/accelerators/design.hpp"

namespace pqvp {
namespace {

const Registration<Small> registration(
    "small", {.tested = {"", "u=8 bus.width=32", "ring=brlwe256 u=8 bus.width=128"},
              .measured = {"ring=firesaber u=2 fifo=64 queue=3 bus.width=32",
                           "unaligned=false counters=false bus.width=32"},
              .corners = {"ring=brlwe256 unaligned=false counters=false bus.width=32",
                          "ring=lightsaber u=1 bus.width=32", "ring=brlwe512 u=8 bus.width=128"}});

bool offered(const pqvp_ring& ring) {
  return pqvp_small_is_binary(&ring) || std::string_view(ring.name).ends_with("saber");
}

MultiplierTraits traits_of(const Small::Config& config) {
  const pqvp_ring& ring = offered_ring("small", config.ring, offered);
  return {.ring = &ring, .rings = rings_covered_by(ring), .large_top_first = true};
}

}  // namespace

void Small::Config::declare(Parameters& parameters) {
  parameters.choice("ring", ring, ring_names_where(offered),
                    "The ring that the core is built for.");
  parameters.integer("u", u, {1, 8, true}, "coefficients",
                     "Side of the block of the matrix that is multiplied in a cycle.");
}

Small::Small(const Config& config) : Multiplier(traits_of(config)), u_(config.u) {}

CoreDescription Small::describe() const {
  const pqvp_ring& ring = *traits().ring;
  CoreRtl rtl{.module = "pqvp_small_core",
              .parameters = {{"U", u_}, {"N", ring.n}, {"SmallMax", ring.small_max}}};
  if (pqvp_small_is_binary(&ring)) rtl.parameters.emplace("BinaryRing", ring.id);
  for (const char* part :
       {"multiplier_pkg", "job_check", "sign_magnitude", "serializer", "delay_line"}) {
    rtl.files.push_back(fmt::format("common/pqvp_{}.sv", part));
  }
  for (const char* part : {"control", "csr1", "csr2", "sign_block", "maa", "ac", "piso", "core"}) {
    rtl.files.push_back(fmt::format("small/pqvp_small_{}.sv", part));
  }

  const std::uint32_t large_bytes = pqvp_large_is_byte(&ring) ? 1 : 2;
  CoreDescription description{.design = 3, .rtl = rtl};
  description.streams[small_stream] = {"small", 1};
  description.streams[large_stream] = {"large", large_bytes};
  description.streams[output_stream] = {"product", large_bytes};
  return description;
}

Process Small::run(Job job) {
  if (const JobError error = refusal(job); error != JobError::none) {
    co_yield load(one_cycle);
    co_return error;
  }
  const std::uint32_t n = traits().ring->n;
  const std::uint32_t blocks = n / u_;
  const std::uint32_t small_bytes = pqvp_small_bytes(traits().ring);

  co_yield load(Cycles{n})
      .taking(small_stream, {.words = 1, .every = n / small_bytes, .times = small_bytes})
      .taking(large_stream, n);
  if (!multiply(job)) {
    co_yield compute(Cycles{blocks});
    co_return JobError::operand;
  }
  // A row's results leave while the next row is computed.
  co_yield compute(Cycles{blocks} * blocks)
      .giving({.words = u_, .after = blocks, .every = blocks, .times = blocks - 1});
  co_yield output(Cycles{u_}).giving(u_);
  co_return JobError::none;
}

/// A load of zeros, during which the accumulators and the output register empty too.
Process Small::zeroize() {
  wipe();
  co_yield load(Cycles{traits().ring->n});
  co_return JobError::none;
}

}  // namespace pqvp
