// The CPU time of the bare ring product, and of a plain AVX2 loop for Saber's.

#include <benchmark/benchmark.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "models/crypto/ring_backends.h"
#include "platforms/workloads/operands.hpp"
#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

constexpr int batch = 64;

#ifdef __x86_64__
/// Sixteen coefficients at a time, with sums that wrap at 16 bits and stay in registers.
[[gnu::target("avx2")]] void saber_schoolbook(const pqvp_ring* ring, std::uint16_t* product,
                                              const std::int8_t* small, const std::uint16_t* large,
                                              bool /*accumulate*/) {
  constexpr std::size_t n = 256;
  constexpr std::size_t lanes = 16;
  constexpr std::size_t registers = 8;
  using Vector [[gnu::vector_size(2 * lanes)]] = std::uint16_t;
  alignas(Vector) std::array<std::uint16_t, 2 * n> wrapped;
  for (std::size_t i = 0; i < n; ++i) {
    wrapped[i] = static_cast<std::uint16_t>(-large[i]);
    wrapped[n + i] = large[i];
  }
  for (std::size_t first = 0; first < n; first += registers * lanes) {
    Vector sums[registers]{};
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t r = 0; r < registers; ++r) {
        Vector shifted;
        std::memcpy(&shifted, &wrapped[n - i + first + (lanes * r)], sizeof shifted);
        sums[r] += shifted * static_cast<std::uint16_t>(small[i]);
      }
    }
    for (Vector& sum : sums) sum &= static_cast<std::uint16_t>(ring->q - 1);
    std::memcpy(product + first, sums, sizeof sums);
  }
}
#endif

Subject products(const char* ring_name, pqvp_ring_backend* multiply) {
  const pqvp_ring* ring = pqvp_ring_by_name(ring_name);
  Random random(1, "benchmark");
  std::vector<Operands> operands(batch);
  std::vector<std::uint16_t> product(ring->n);
  std::vector<std::uint16_t> expected(ring->n);
  for (Operands& each : operands) {
    each = random_operands(*ring, random);
    multiply(ring, product.data(), each.small.data(), each.large.data(), false);
    pqvp_ring_multiply_portable(ring, expected.data(), each.small.data(), each.large.data(), false);
    if (product != expected) throw std::logic_error("a benchmark's product is wrong");
  }
  return [=]() mutable {
    const auto work = [&] {
      for (const Operands& each : operands) {
        multiply(ring, product.data(), each.small.data(), each.large.data(), false);
        benchmark::ClobberMemory();
      }
    };
    return seconds_of(work) / batch;
  };
}

}  // namespace

Subjects product_subjects() {
  Subjects subjects;
  for (const char* ring : {"saber", "kyber768", "ntruhrss701", "sntrup1277", "brlwe512"}) {
    subjects[ring] = products(ring, pqvp_ring_multiply);
  }
#ifdef __x86_64__
  if (pqvp_ring_avx2_backend() != nullptr) subjects["loop"] = products("saber", saber_schoolbook);
#endif
  return subjects;
}

}  // namespace pqvp
