// A core's RTL, given as a user's own, against a model that follows it cycle by cycle.

#include <gmock/gmock.h>

#include "models/kernel/input_error.hpp"
#include "tests/models/accelerators/mixer.hpp"

namespace pqvp::test {
namespace {

constexpr MixerBuild shadowed = mixer_builds[0];

RigConfig with_own_core() {
  const CoreRtl rtl = Mixer(shadowed.shape).describe().rtl;
  RigConfig config = shadowed.config();
  config.memory.latency = 9;
  RtlDesign& design = config.accelerator.own_core.emplace(RtlDesign{rtl.module, {rtl.files[0]}});
  for (const auto& [name, value] : rtl.parameters) design.parameters[name] = std::to_string(value);
  return config;
}

TEST(CoreShadow, StaysSilentThroughStallsErrorsResetsAndZeroizeOfARightCore) {
  Rigs rigs;
  rigs.add(with_own_core(), Fidelity::rtl, shadowed.factory(), [](const Session& session) {
    Random random(1, "shadow");
    std::uint8_t sum = 0;
    for (std::uint32_t number = 0; number < 32; ++number) {
      const auto job = MixerJob::make(shadowed.shape, {1 + number % 4, number / 4, true}, {3, 1, 8},
                                      random, sum, true);
      pqvp_job request = job.place(session);
      EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_OK);
      EXPECT_EQ(session.load(request.out.address, request.out.bytes), job.expected);
      sum = number % 5 < 3 ? 0 : job.sum;
      if (number % 5 == 0) pqvp_zeroize(session.driver);
      if (number % 5 == 1) {
        pqvp_start(session.driver, &request);
        pqvp_reset(session.driver);
      }
      if (number % 5 == 2) {
        session.store(request.in[1].address + 1, {0xFF});
        EXPECT_EQ(pqvp_run(session.driver, &request), PQVP_ERROR_OPERAND);
      }
    }
  });
  rigs.run();
}

TEST(CoreShadow, RefusesAPortOfAnotherWidthThanTheModelsWord) {
  RigConfig config = with_own_core();
  config.accelerator.own_core->parameters["OutBytes"] = std::to_string(4);
  Rigs rigs;
  EXPECT_THAT([&] { rigs.add(config, Fidelity::rtl, shadowed.factory(), {}); },
              testing::ThrowsMessage<InputError>(
                  testing::HasSubstr("out_o of 32 bits, but the model's word has 40")));
}

}  // namespace
}  // namespace pqvp::test
