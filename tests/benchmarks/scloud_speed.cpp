// The host's CPU time for the Scloud+ core's operations at each fidelity, in a bare RTL loop, and
// as bare arithmetic.

#include <fmt/format.h>

#include "models/accelerators/scloud/scloud.hpp"
#include "platforms/devices/accelerator.hpp"
#include "platforms/devices/memory.hpp"
#include "platforms/devices/native_driver.hpp"
#include "platforms/firmware/drivers/pqvp_scloud.h"
#include "tests/benchmarks/bare_rtl.hpp"
#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// What any operation needs.
struct Inputs {
  Inputs(const pqvp_scloud_level& of, std::uint8_t number)
      : level(of), seed(64, number), pk(level.pk_bytes), sk(level.sk_bytes), ct(level.ct_bytes) {
    compute(PQVP_SCLOUD_KEYGEN);
    compute(PQVP_SCLOUD_ENCAPS);
  }

  void compute(pqvp_scloud_operation operation) {
    if (operation == PQVP_SCLOUD_KEYGEN) {
      pqvp_scloud_keygen(&level, pk.data(), sk.data(), seed.data(), &seed[32], nullptr);
    } else if (operation == PQVP_SCLOUD_ENCAPS) {
      pqvp_scloud_encaps(&level, ct.data(), ss.data(), pk.data(), seed.data(), nullptr);
    } else {
      pqvp_scloud_decaps(&level, ss.data(), sk.data(), ct.data(), nullptr);
    }
  }

  const pqvp_scloud_level& level;
  Bytes seed, pk, sk, ct, ss = Bytes(32);
};

/// The scloud preset, running one job at a time.
class System {
 public:
  explicit System(Fidelity fidelity) {
    wire_memory(platform_, "ram", ram, {});
    const auto& placed = wire_accelerator(platform_, "acc", core_, core_.describe(),
                                          {.block = {.clock = "core"}, .fidelity = fidelity});
    NativeDriver::wire(platform_, placed, [this](NativeDriver& native) { serve(native); });
  }

  double run(Inputs& inputs, pqvp_scloud_operation operation) {
    inputs_ = &inputs;
    operation_ = operation;
    go_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_start();
    return seconds_;
  }

 private:
  static constexpr std::uint32_t ram = 0x8000'0000;
  static constexpr pqvp_scloud_operands at{ram, ram + 0x8000, ram + 0x1'0000, ram + 0x1'8000};

  [[noreturn]] void serve(NativeDriver& native) {
    pqvp_accelerator device;
    const pqvp_io io = native.io(true);
    require(pqvp_open(&device, &io));
    for (;; sc_core::sc_pause()) {
      sc_core::wait(go_);
      native.debug(tlm::TLM_WRITE_COMMAND, at.key,
                   operation_ == PQVP_SCLOUD_DECAPS ? inputs_->sk : inputs_->pk);
      native.debug(tlm::TLM_WRITE_COMMAND, at.ciphertext, inputs_->ct);
      native.debug(tlm::TLM_WRITE_COMMAND, at.seed, inputs_->seed);
      const pqvp_job job = pqvp_scloud_job(&inputs_->level, operation_, at);
      seconds_ = seconds_of([&] { require(pqvp_run(&device, &job)); });
    }
  }

  Scloud core_{{}};
  Platform platform_{{{"sys", 250'000'000}, {"core", 250'000'000}}, {}, {}};
  sc_core::sc_event go_;
  Inputs* inputs_ = nullptr;
  pqvp_scloud_operation operation_ = PQVP_SCLOUD_KEYGEN;
  double seconds_ = 0;
};

double run_bare(BareRtl& bare, const Inputs& inputs, pqvp_scloud_operation operation) {
  constexpr pqvp_scloud_operands at{0, 0x8000, 0x1'0000, 0x1'8000};
  std::ranges::copy(operation == PQVP_SCLOUD_DECAPS ? inputs.sk : inputs.pk, bare.at(at.key));
  std::ranges::copy(inputs.ct, bare.at(at.ciphertext));
  std::ranges::copy(inputs.seed, bare.at(at.seed));
  const pqvp_job job = pqvp_scloud_job(&inputs.level, operation, at);
  const double seconds = seconds_of([&] { bare.run(job); });
  if (operation == PQVP_SCLOUD_DECAPS &&
      !std::equal(inputs.ss.begin(), inputs.ss.begin() + job.out.bytes, bare.at(job.out.address))) {
    throw std::logic_error("the bare loop's shared secret is wrong");
  }
  return seconds;
}

/// Takes seeds in turn. Their samplers take different times, so LT cannot reuse a job's timing.
template <typename Run>
Subject with_seeds_in_turn(const pqvp_scloud_level& level, const Run& run) {
  std::vector<Inputs> inputs{{level, 1}, {level, 2}, {level, 3}};
  return [inputs, run, turn = std::size_t{0}]() mutable {
    return run(inputs[turn++ % inputs.size()]);
  };
}

}  // namespace

Subjects scloud_subjects() {
  std::map<std::string, std::shared_ptr<System>> systems;
  for (const Fidelity fidelity : {Fidelity::lt, Fidelity::at, Fidelity::rtl}) {
    systems[name_of(fidelity)] = std::make_shared<System>(fidelity);
  }
  const auto bare = std::make_shared<BareRtl>(Scloud({}));
  const std::pair<const char*, pqvp_scloud_operation> operations[] = {
      {"keygen", PQVP_SCLOUD_KEYGEN},
      {"encaps", PQVP_SCLOUD_ENCAPS},
      {"decaps", PQVP_SCLOUD_DECAPS}};
  Subjects subjects;
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    for (const auto& [name, operation] : operations) {
      const auto add = [&](const std::string& as, const auto& run) {
        subjects[fmt::format("{}/{}/{}", 8 * level.message_bytes, name, as)] =
            with_seeds_in_turn(level, run);
      };
      add("arithmetic", [=](Inputs& in) { return seconds_of([&] { in.compute(operation); }); });
      add("bare_rtl", [=](Inputs& in) { return run_bare(*bare, in, operation); });
      for (const auto& [as, system] : systems) {
        add(as, [=](Inputs& in) { return system->run(in, operation); });
      }
    }
  }
  return subjects;
}

}  // namespace pqvp
