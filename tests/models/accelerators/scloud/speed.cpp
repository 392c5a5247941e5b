// The host's CPU time for a Scloud+ encapsulation at each fidelity, and for the bare arithmetic.
// They take turns in one process on the same inputs, and the ratios are between their best batches.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <limits>

#include "models/accelerators/scloud/scloud.hpp"
#include "platforms/firmware/drivers/pqvp_scloud.h"
#include "platforms/platform.hpp"
#include "platforms/stopwatch.hpp"

namespace pqvp {
namespace {

constexpr int rounds = 10;
constexpr std::uint32_t batch = 4;
constexpr std::uint32_t ram_base = 0x8000'0000;
constexpr std::uint32_t seeds_address = ram_base + 0x1'0000;
constexpr std::uint32_t result_address = ram_base + 0x2'0000;

/// The key at 0 and then a message for each job, which differ so that LT can reuse no timing.
std::vector<std::uint8_t> memory_image() {
  std::vector<std::uint8_t> image(result_address - ram_base);
  pqvp_hash(PQVP_SHAKE128, image.data(), image.size(), image.data(), 1);
  return image;
}

std::uint32_t message_address(std::uint32_t job) {
  return seeds_address + (job * PQVP_SCLOUD_SEED_BYTES);
}

/// The scloud preset, which runs one job each time that it is told to.
class System {
 public:
  System(Fidelity fidelity, std::vector<std::uint8_t> image) : image_(std::move(image)) {
    platform_.add_memory("ram", ram_base, {});
    const auto& placed =
        platform_.add_accelerator("acc", core_, {.clock = "core", .fidelity = fidelity});
    platform_.add_host(placed, [this](Host& host) { serve(host); });
  }

  void encapsulate(const pqvp_scloud_level& level, std::uint32_t job) {
    job_ =
        pqvp_scloud_job(&level, PQVP_SCLOUD_ENCAPS,
                        {.key = ram_base, .seed = message_address(job), .result = result_address});
    go_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_start();
  }

 private:
  void serve(Host& host) {
    pqvp_accelerator driver;
    const pqvp_io io = host.io(true);
    pqvp_open(&driver, &io);
    host.debug(tlm::TLM_WRITE_COMMAND, ram_base, image_);
    for (;;) {
      sc_core::wait(go_);
      if (pqvp_run(&driver, &job_) != PQVP_OK) throw std::runtime_error("a job failed");
      sc_core::sc_pause();
    }
  }

  Scloud core_{{}};
  Platform platform_{{{"sys", 300'000'000}, {"core", 300'000'000}}, {}, {}};
  std::vector<std::uint8_t> image_;
  pqvp_job job_{};
  sc_core::sc_event go_;
};

double seconds_for_one(int round, const std::function<void(std::uint32_t)>& run) {
  Stopwatch stopwatch;
  stopwatch.start();
  for (std::uint32_t job = 0; job < batch; ++job) run((round * batch) + job);
  stopwatch.stop();
  return stopwatch.seconds() / batch;
}

void measure(const pqvp_scloud_level& level, const std::vector<std::uint8_t>& image,
             std::deque<System>& systems) {
  std::vector<std::uint8_t> ct(level.ct_bytes);
  std::vector<std::uint8_t> ss(level.message_bytes);
  std::array<double, 4> best{};
  best.fill(std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t subject = 0; subject < best.size(); ++subject) {
      best[subject] =
          std::min(best[subject], seconds_for_one(round, [&](std::uint32_t job) {
                     if (subject < systems.size()) return systems[subject].encapsulate(level, job);
                     pqvp_scloud_steps steps;
                     pqvp_scloud_encaps(&level, ct.data(), ss.data(), image.data(),
                                        &image[message_address(job) - ram_base], &steps);
                   }));
    }
  }
  const auto [lt, at, rtl, arithmetic] = best;
  fmt::print("{:5}{:12.3f}{:9.3f}{:9.3f}{:9.1f}{:17.2f}{:10.0f}\n", 8 * level.message_bytes,
             arithmetic * 1e3, lt * 1e3, at * 1e3, rtl * 1e3, lt / arithmetic, rtl / lt);
}

}  // namespace
}  // namespace pqvp

int sc_main(int /*argc*/, char* /*argv*/[]) {
  using pqvp::Fidelity;
  const auto image = pqvp::memory_image();
  std::deque<pqvp::System> systems;
  for (const auto fidelity : {Fidelity::lt, Fidelity::at, Fidelity::rtl}) {
    systems.emplace_back(fidelity, image);
  }
  sc_core::sc_start();  // until every host waits for its first job
  fmt::print("One encapsulation, in ms. The target for lt / arithmetic is at most 1.5.\n");
  fmt::print("level  arithmetic       lt       at      rtl  lt / arithmetic  rtl / lt\n");
  for (const auto& level : pqvp_scloud_levels) pqvp::measure(level, image, systems);
  return 0;
}

int main(int argc, char* argv[]) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
