// Rules that only the bridge could break. tests/user_rtl has RTL that breaks the others.

#include "rtl-bridge/protocols/apb/monitor.hpp"
#include "tests/rtl-bridge/fixtures.hpp"

namespace pqvp {
namespace {

class ApbRules : public testing::Test {
 protected:
  struct Levels {
    std::uint8_t psel, penable, paddr, pready;
  };

  void play(std::initializer_list<Levels> cycles) {
    ApbMonitor monitor(
        {"apb", "APB", {}},
        {{&now_.psel, 1}, {&now_.penable, 1}, {}, {&now_.paddr, 8}, {&now_.pready, 1}});
    for (Cycles cycle; const Levels& each : cycles) {
      now_ = each;
      monitor.sample(cycle);
      cycle += one_cycle;
    }
  }
  void expect_broken(std::initializer_list<Levels> cycles, const char* text) {
    EXPECT_THAT([&] { play(cycles); }, throws_saying<ProtocolViolation>(text));
  }

 private:
  Levels now_{};
};

TEST_F(ApbRules, TransfersMayWaitAndFollowEachOther) {
  EXPECT_NO_THROW(play({{1, 0, 4, 0}, {1, 1, 4, 0}, {1, 1, 4, 1}, {1, 0, 8, 1}, {1, 1, 8, 1}, {}}));
}

TEST_F(ApbRules, EachFires) {
  expect_broken({{1, 1, 4, 1}}, "cycle 0: penable is high without a setup cycle");
  expect_broken({{1, 0, 4, 0}, {1, 1, 4, 0}, {}}, "cycle 2: penable is not high");
  expect_broken({{1, 0, 4, 0}, {1, 1, 8, 0}}, "cycle 1: paddr or pwrite changed");
}

}  // namespace
}  // namespace pqvp
