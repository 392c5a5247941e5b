// The host's CPU time for one job of each multiplier's preset, at each fidelity.

#include "models/accelerators/copma/copma.hpp"
#include "models/accelerators/lfsr/lfsr.hpp"
#include "models/accelerators/small/small.hpp"
#include "models/accelerators/xnet/xnet.hpp"
#include "platforms/devices/accelerator.hpp"
#include "platforms/devices/memory.hpp"
#include "platforms/firmware/drivers/pqvp_multiplier.h"
#include "platforms/workloads/polymul/product_run.hpp"
#include "tests/benchmarks/bare_rtl.hpp"
#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

constexpr std::int64_t batch = 64;
constexpr std::uint64_t bus_hertz = 250'000'000;

/// A preset, running the polymul workload a batch at a time.
class System {
 public:
  System(std::unique_ptr<Multiplier> core, Fidelity fidelity)
      : core_(std::move(core)), platform_({{"sys", bus_hertz}, {"core", bus_hertz}}, {}, {}) {
    wire_memory(platform_, "ram", 0x8000'0000, {});
    const auto& placed = wire_accelerator(platform_, "acc", *core_, core_->describe(),
                                          {.block = {.clock = "core"}, .fidelity = fidelity});
    const pqvp_ring* ring = core_->traits().ring;
    ProductRun::Plan plan{
        .offer = placed.services.product, .jobs = INT64_MAX, .largest_ring = ring};
    plan.operands = [this, ring](std::int64_t job) {
      if (job % batch == 0) {
        if (job != 0) sc_core::sc_pause();
        sc_core::wait(go_);
      }
      Operands operands = random_operands(*ring, random_);
      if (core_->traits().takes_addend) operands.addend = random_operands(*ring, random_).large;
      return operands;
    };
    run_.emplace("acc", plan, platform_.free_memory("", ""), 1, stopwatch_);
    NativeDriver::wire(platform_, placed, [this](NativeDriver& native) { run_->run(native); });
  }

  /// What a result's host.simulate_s would gain from one more batch.
  double run_batch() {
    const double before = stopwatch_.seconds();
    go_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_start();
    return stopwatch_.seconds() - before;
  }

 private:
  std::unique_ptr<Multiplier> core_;
  Platform platform_;
  Stopwatch stopwatch_;
  Random random_{1, "benchmark"};
  std::optional<ProductRun> run_;
  sc_core::sc_event go_;
};

template <typename Design>
Subject jobs(const typename Design::Config& config, Fidelity fidelity) {
  const auto system = std::make_shared<System>(std::make_unique<Design>(config), fidelity);
  return [system] { return system->run_batch() / batch; };
}

Subject bare_rtl_jobs(const Multiplier& core) {
  return [bare = std::make_shared<BareRtl>(core), ring = core.traits().ring,
          random = Random(1, "benchmark")]() mutable {
    constexpr pqvp_operands at{.small = 0, .large = 0x1000, .product = 0x2000};
    const Operands operands = random_operands(*ring, random);
    pqvp_store_small(ring, bare->at(at.small), operands.small.data());
    pqvp_store_operand(&bare->device(), ring, bare->at(at.large), operands.large.data());
    const pqvp_job job = pqvp_multiply_job(&bare->device(), ring, at, 0);
    const double seconds = seconds_of([&] { bare->run(job); });

    std::vector<std::uint16_t> product(ring->n);
    std::vector<std::uint16_t> expected(ring->n);
    pqvp_load_product(&bare->device(), ring, product.data(), bare->at(at.product));
    pqvp_ring_multiply(ring, expected.data(), operands.small.data(), operands.large.data(), false);
    if (product != expected) throw std::logic_error("the bare loop's product is wrong");
    return seconds;
  };
}

}  // namespace

Subjects multiplier_subjects() {
  Subjects subjects;
  for (const Fidelity fidelity : {Fidelity::lt, Fidelity::at, Fidelity::rtl}) {
    const std::string as = name_of(fidelity);
    subjects["xnet/" + as] = jobs<Xnet>({}, fidelity);
    subjects["copma/" + as] = jobs<Copma>({}, fidelity);
    subjects["small/" + as] = jobs<Small>({}, fidelity);
    subjects["lfsr1/" + as] = jobs<Lfsr>({.architecture = 1}, fidelity);
    subjects["lfsr2/" + as] = jobs<Lfsr>({.architecture = 2}, fidelity);
  }
  subjects["xnet/bare_rtl"] = bare_rtl_jobs(Xnet({}));
  return subjects;
}

}  // namespace pqvp
