// The host's CPU time for one Saber job on x-net at each fidelity, and for the bare arithmetic.

#include <benchmark/benchmark.h>

#include "models/accelerators/xnet/xnet.hpp"
#include "platforms/workloads/product_run.hpp"
#include "tests/benchmarks/comparison.hpp"

namespace pqvp {
namespace {

constexpr std::int64_t batch = 64;

/// The xnet preset, running the polymul workload a batch at a time.
class System {
 public:
  explicit System(Fidelity fidelity) {
    platform_.add_memory("ram", 0x8000'0000, {});
    const auto& placed =
        platform_.add_accelerator("acc", core_, {.clock = "core", .fidelity = fidelity});
    const pqvp_ring* ring = core_.traits().ring;
    ProductRun::Plan plan{.jobs = INT64_MAX, .largest_ring = ring};
    plan.operands = [this, ring](std::int64_t job) {
      if (job % batch == 0) {
        if (job != 0) sc_core::sc_pause();
        sc_core::wait(go_);
      }
      return random_operands(*ring, random_);
    };
    run_.emplace("acc", plan, platform_.free_memory("", ""), 1, stopwatch_);
    platform_.add_host(placed, [this](Host& host) { run_->run(host); });
  }

  /// What a result's host.simulate_s would gain from one more batch.
  double run_batch() {
    const double before = stopwatch_.seconds();
    go_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_start();
    return stopwatch_.seconds() - before;
  }

 private:
  Xnet core_{{}};
  Platform platform_{{{"sys", 250'000'000}, {"core", 250'000'000}}, {}, {}};
  Stopwatch stopwatch_;
  Random random_{1, "benchmark"};
  std::optional<ProductRun> run_;
  sc_core::sc_event go_;
};

class Arithmetic {
 public:
  Arithmetic() {
    Random random(1, "benchmark");
    for (int i = 0; i < batch; ++i) operands_.push_back(random_operands(*ring_, random));
  }

  double run_batch() {
    return seconds_of([&] {
      for (const Operands& operands : operands_) {
        pqvp_ring_multiply(ring_, product_.data(), operands.small.data(), operands.large.data(),
                           false);
        benchmark::ClobberMemory();
      }
    });
  }

 private:
  const pqvp_ring* ring_ = pqvp_ring_by_name("saber");
  std::vector<Operands> operands_;
  std::array<std::uint16_t, PQVP_RING_MAX_N> product_{};
};

}  // namespace

std::vector<Comparison> saber_comparisons() {
  Comparison job{.name = "saber",
                 .title = "One Saber job on x-net",
                 .ratios = {{"lt", "arithmetic", "at most 3"},
                            {"rtl", "lt", "at least 20"},
                            {"rtl", "at", "at least 4"}}};
  job.subjects.push_back({"arithmetic", [bare = std::make_shared<Arithmetic>()] {
                            return bare->run_batch() / batch;
                          }});
  for (const Fidelity fidelity : {Fidelity::lt, Fidelity::at, Fidelity::rtl}) {
    job.subjects.push_back({name_of(fidelity), [system = std::make_shared<System>(fidelity)] {
                              return system->run_batch() / batch;
                            }});
  }
  return {job};
}

}  // namespace pqvp
