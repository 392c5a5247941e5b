#include "models/accelerators/multiplier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

bool same_quotient(const pqvp_ring& a, const pqvp_ring& b) {
  return a.n == b.n && a.q == b.q && a.modulus == b.modulus;
}

/// The range checks have no early exit, so that they vectorise.
bool small_in_range(const pqvp_ring& ring, std::span<const std::int8_t> small) {
  const auto least = ring.small_min;
  std::uint8_t highest = 0;  // a value below the range wraps round to one above it
  for (const auto value : small) {
    highest = std::max(highest, static_cast<std::uint8_t>(value - least));
  }
  return highest <= ring.small_max - least;
}

bool large_in_range(const pqvp_ring& ring, std::span<const std::uint16_t> large) {
  std::uint16_t signs = 0;  // bit 15 of a value, or of its distance below q, shows one too high
  for (const auto value : large) signs |= value | static_cast<std::uint16_t>(ring.q - 1 - value);
  return signs < 0x8000;
}

}  // namespace

std::vector<const pqvp_ring*> rings_where(const RingFilter& wanted) {
  std::vector<const pqvp_ring*> rings;
  for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
    if (wanted(*pqvp_ring_at(i))) rings.push_back(pqvp_ring_at(i));
  }
  return rings;
}

std::vector<const pqvp_ring*> rings_of(const pqvp_product_service& service) {
  return rings_where(
      [&](const pqvp_ring& ring) { return (service.rings & pqvp_bit(ring.id)) != 0; });
}

std::vector<std::string> ring_names_where(const RingFilter& wanted) {
  std::vector<std::string> names;
  for (const pqvp_ring* ring : rings_where(wanted)) names.emplace_back(ring->name);
  return names;
}

const pqvp_ring& offered_ring(const std::string& design, const std::string& name,
                              const RingFilter& offered) {
  const pqvp_ring* ring = pqvp_ring_by_name(name.c_str());
  if (ring != nullptr && offered(*ring)) return *ring;
  throw InputError("ring", fmt::format("is {}, but {} needs one of {}", name, design,
                                       fmt::join(ring_names_where(offered), ", ")));
}

std::vector<const pqvp_ring*> rings_covered_by(const pqvp_ring& ring) {
  return rings_where([&](const pqvp_ring& other) {
    return same_quotient(ring, other) && other.small_max <= ring.small_max;
  });
}

Multiplier::Multiplier(MultiplierTraits traits) : traits_(std::move(traits)) {
  if (traits_.ring == nullptr) throw std::invalid_argument("its traits must name a ring");
  if (traits_.rings.empty()) traits_.rings = {traits_.ring};
}

pqvp_services Multiplier::services() const {
  pqvp_product_service product{.longest_sum = traits_.longest_sum,
                               .usual_ring = traits_.ring->id,
                               .takes_addend = traits_.takes_addend,
                               .large_top_first = traits_.large_top_first,
                               .product_top_first = traits_.product_top_first};
  for (const pqvp_ring* ring : traits_.rings) product.rings |= pqvp_bit(ring->id);
  return {.product = product};
}

const pqvp_ring& Multiplier::ring_of(const Job& job) {
  return *pqvp_ring_by_id(MultiplyCommand::decode(job.command).ring);
}

JobError Multiplier::refusal(const Job& job) const {
  const auto command = MultiplyCommand::decode(job.command);
  const pqvp_ring* ring = pqvp_ring_by_id(command.ring);
  if (command.reserved || std::ranges::find(traits_.rings, ring) == traits_.rings.end() ||
      (traits_.longest_sum == 1 && (command.accumulate || command.keep))) {
    return JobError::command;
  }

  const std::size_t large_bytes = pqvp_large_bytes(ring);
  if (job.in[small_stream].size() != pqvp_small_bytes(ring) ||
      job.in[large_stream].size() != large_bytes ||
      job.in[addend_stream].size() != (traits_.takes_addend ? large_bytes : 0) ||
      job.out.size() != (command.keep ? 0 : large_bytes)) {
    return JobError::length;
  }

  const bool full =
      traits_.longest_sum != MultiplierTraits::unlimited && terms_ == traits_.longest_sum;
  if (command.accumulate && (terms_ == 0 || full || !same_quotient(*ring, *result_ring_))) {
    return JobError::state;
  }
  return JobError::none;
}

const std::int8_t* Multiplier::small_of(const Job& job, const pqvp_ring& ring) {
  const std::uint8_t* const bytes = job.in[small_stream].data();
  if (!pqvp_small_is_binary(&ring)) return reinterpret_cast<const std::int8_t*>(bytes);
  pqvp_load_small(&ring, small_.data(), bytes);
  return small_.data();
}

const std::uint16_t* Multiplier::large_of(const Job& job, const pqvp_ring& ring) {
  const std::uint8_t* const bytes = job.in[large_stream].data();
  if (pqvp_large_is_byte(&ring)) {
    pqvp_load_large(&ring, large_.data(), bytes, traits_.large_top_first);
    return large_.data();
  }
  const auto* const words = reinterpret_cast<const std::uint16_t*>(bytes);
  if (!traits_.large_top_first) return words;
  std::reverse_copy(words, words + ring.n, large_.begin());
  return large_.data();
}

bool Multiplier::multiply(const Job& job) {
  const auto command = MultiplyCommand::decode(job.command);
  const pqvp_ring& ring = ring_of(job);
  const std::int8_t* const small = small_of(job, ring);
  const std::uint16_t* const large = large_of(job, ring);
  if (!small_in_range(ring, {small, ring.n}) ||
      (pqvp_ring_q_is_prime(&ring) && !large_in_range(ring, {large, ring.n}))) {
    forget();
    return false;
  }
  if (traits_.takes_addend) {
    pqvp_load_large(&ring, result_.data(), job.in[addend_stream].data(), traits_.large_top_first);
  }
  pqvp_ring_multiply(&ring, result_.data(), small, large,
                     command.accumulate || traits_.takes_addend);
  result_ring_ = &ring;
  terms_ = command.accumulate ? terms_ + 1 : 1;
  if (!command.keep)
    pqvp_store_large(&ring, job.out.data(), result_.data(), traits_.product_top_first);
  return true;
}

void Multiplier::wipe() {
  forget();
  small_.fill(0);
  large_.fill(0);
  result_.fill(0);
}

}  // namespace pqvp
