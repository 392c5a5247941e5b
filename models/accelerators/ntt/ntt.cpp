#include "models/accelerators/ntt/ntt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "models/accelerators/design.hpp"
#include "models/accelerators/multiplier.hpp"
#include "models/accelerators/ntt/rom.hpp"
#include "models/accelerators/schemes.hpp"

namespace pqvp {
namespace {

const Registration<Ntt> registration(
    "ntt", {.tested = {""},
            .measured = {"butterflies=1 fifo=128 queue=2 bus.width=32", "butterflies=2",
                         "butterflies=8 unaligned=false counters=false bus.width=128"},
            .corners = {"butterflies=1"}});

bool offered(const pqvp_ring& ring) { return ring.q == ntt::kem_q; }

Process refuse(JobError error) {
  co_yield load(one_cycle);
  co_return error;
}

}  // namespace

void Ntt::Config::declare(Parameters& parameters) {
  parameters.integer("butterflies", butterflies, {1, 8}, "",
                     "Butterflies, and coefficients that it samples or packs, in a cycle: 1, 2, 4 "
                     "or 8.");
  parameters.choice("ring", ring, ring_names_where(offered),
                    "The ring of a workload that names none. The hardware is the same for all.");
}

Ntt::Ntt(const Config& config)
    : butterflies_(config.butterflies),
      ring_(offered_ring("ntt", config.ring, offered)),
      sequencer_(config.butterflies) {
  if (!std::has_single_bit(butterflies_) || butterflies_ > 8) {
    throw InputError("butterflies", fmt::format("is {}, but ntt needs 1, 2, 4 or 8", butterflies_));
  }
}

CoreDescription Ntt::describe() const {
  CoreDescription description{
      .design = 9,
      .rtl = {.module = "pqvp_ntt_core",
              .files = {"keccak/pqvp_keccak_pkg.sv", "ntt/pqvp_ntt_pkg.sv",
                        "ntt/generated/pqvp_ntt_rom_pkg.sv", "keccak/pqvp_keccak_round.sv",
                        "keccak/pqvp_keccak_sponge.sv"},
              .parameters = {{"Butterflies", butterflies_}}},
      .counters = {{"transforms", "transforms", "NTTs and inverse NTTs of 256 coefficients."},
                   {"transform_cycles", "cycles", "Theirs, from issue to the last write."},
                   {"arithmetic_cycles", "cycles", "Cycles in which the butterflies worked."},
                   {"stream_cycles", "cycles", "Cycles in which it moved, hashed or converted."},
                   {"retries", "rounds", "Rounds of signing that were rejected."}}};
  for (const char* part : {"ram", "polynomials", "twiddle", "butterfly", "arithmetic", "gearbox",
                           "decoder", "encoder", "marker", "stream", "sequencer", "core"}) {
    description.rtl.files.push_back(fmt::format("ntt/pqvp_ntt_{}.sv", part));
  }
  description.streams = {{{"first", ntt::word_bytes},
                          {"second", ntt::word_bytes},
                          {"third", ntt::word_bytes},
                          {"result", ntt::word_bytes}}};
  return description;
}

pqvp_services Ntt::services() const {
  pqvp_services offers{
      .product = {.longest_sum = MultiplierTraits::unlimited, .usual_ring = ring_.id},
      .scheme = scheme_service(
          {"mlkem768", "mlkem512", "mlkem1024", "mldsa44", "mldsa65", "mldsa87"}, "ntt")};
  for (const pqvp_ring* ring : rings_where(offered)) offers.product.rings |= pqvp_bit(ring->id);
  const std::uint8_t of_ring = scheme_named(ring_.name).id;
  if ((offers.scheme.schemes & pqvp_bit(of_ring)) != 0) offers.scheme.usual_scheme = of_ring;
  return offers;
}

Process Ntt::run(Job job) {
  const auto& entries = ntt::rom().entries;
  const auto entry = std::ranges::find(entries, job.command, &ntt::Entry::command);
  if (entry == entries.end()) return refuse(JobError::command);
  const std::array lengths{job.in[0].size(), job.in[1].size(), job.in[2].size(), job.out.size()};
  const auto suits = [](std::size_t given, std::size_t wanted) {
    return given == wanted || wanted == ntt::Entry::any_length;
  };
  if (!std::ranges::equal(lengths, entry->lengths, suits)) return refuse(JobError::length);
  if (entry->needs != 0 && entry->needs != held_) return refuse(JobError::state);
  held_ = entry->leaves;
  return sequencer_.run(job, entry->start, entry->q);
}

Process Ntt::zeroize() {
  forget();
  return sequencer_.run({}, 0, ntt::kem_q);
}

}  // namespace pqvp
