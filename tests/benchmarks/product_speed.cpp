// The CPU time of the bare Saber product, by the function that the models multiply with.

#include <benchmark/benchmark.h>

#include "platforms/workloads/operands.hpp"
#include "tests/benchmarks/subject.hpp"

namespace pqvp {

Subjects product_subjects() {
  constexpr int batch = 64;
  const pqvp_ring* ring = pqvp_ring_by_name("saber");
  Random random(1, "benchmark");
  std::vector<Operands> operands(batch);
  for (Operands& each : operands) each = random_operands(*ring, random);
  return {{"saber", [=, product = std::vector<std::uint16_t>(ring->n)]() mutable {
             const auto work = [&] {
               for (const Operands& each : operands) {
                 pqvp_ring_multiply(ring, product.data(), each.small.data(), each.large.data(),
                                    false);
                 benchmark::ClobberMemory();
               }
             };
             return seconds_of(work) / batch;
           }}};
}

}  // namespace pqvp
