// A user's block: its slave port, its reset, the ways in which it fails, and VHDL.

#include <array>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/files.hpp"
#include "tests/rtl-bridge/scripted_master.hpp"

namespace pqvp {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

/// Of fixtures/lite_slave.sv.
enum Mode : std::uint8_t {
  together,
  address_first,
  data_first,
  no_awready,
  no_wready,
  no_bvalid,
  no_arready,
  no_rvalid,
  early_bvalid,
  fatal
};
constexpr std::uint32_t mode_register = 16;
constexpr std::uint32_t cycle_register = 24;
const std::uint64_t base = BlockConfig{}.base;

RtlManifest lite_slave() {
  return {fixture("lite_slave"),
          {.clock = "clk", .resets = {{"rst_n", false}}, .slave = {.prefix = "s_"}}};
}

bool answers(NativeDriver& native, std::uint32_t offset) {
  std::array<std::uint8_t, 4> data{};
  return native.access(tlm::TLM_READ_COMMAND, base + offset, data) == tlm::TLM_OK_RESPONSE;
}

TEST(LiteSlave, KeepsEachHalfAndByteInWhateverOrderItTakesAddressAndData) {
  const auto program = [](NativeDriver& native) {
    for (const Mode mode : {together, address_first, data_first}) {
      native.write_register(mode_register, mode);
      for (std::uint32_t i = 0; i < 4; ++i) native.write_register(4 * i, 0x1111'1111 * i + mode);
      std::array<std::uint8_t, 1> byte{0xAB};
      native.access(tlm::TLM_WRITE_COMMAND, base + 14, byte);
      for (std::uint32_t i = 0; i < 3; ++i) {
        EXPECT_EQ(native.read_register(4 * i), 0x1111'1111 * i + mode);
      }
      EXPECT_EQ(native.read_register(12), 0x33AB'3333U + mode);
    }
    EXPECT_FALSE(answers(native, 32)) << "five address bits do not reach it";
  };
  EXPECT_EQ(BlockRig(lite_slave()).run(program), "ok");
}

class AnyTimescale : public testing::TestWithParam<const char*> {};

TEST_P(AnyTimescale, GivesTheSameCyclesOfAClockThatNeverStops) {
  const ScratchFolder folder;
  RtlManifest manifest = lite_slave();
  if (*GetParam() != '\0') {
    write_file(folder / "timescale.sv", std::string("`timescale ") + GetParam() + "\n");
    manifest.design.files.insert(manifest.design.files.begin(), folder / "timescale.sv");
  }
  const auto program = [](NativeDriver& native) {
    native.idle({20, sc_core::SC_US});
    EXPECT_EQ(native.read_register(cycle_register), 5001U);  // the bus takes one
  };
  EXPECT_EQ(BlockRig(manifest).run(program), "ok");
}

INSTANTIATE_TEST_SUITE_P(Sources, AnyTimescale, testing::Values("", "1ns/1ps", "1ns/10ps"));

std::string outcome_of(Mode mode, const BlockRig::Options& options = {}) {
  return BlockRig(lite_slave(), options).run([mode](NativeDriver& native) {
    native.write_register(mode_register, mode);
    native.write_register(0, 1);
    native.read_register(0);
    native.idle({20, sc_core::SC_US});
  });
}

class SilentSlave : public testing::TestWithParam<std::pair<Mode, std::string>> {};

TEST_P(SilentSlave, HangsAndTheSignalIsNamed) {
  const auto& [mode, signal] = GetParam();
  EXPECT_THAT(outcome_of(mode), StartsWith("hang: dut has not raised " + signal + " in"));
}

INSTANTIATE_TEST_SUITE_P(Signals, SilentSlave,
                         testing::Values(std::pair{no_awready, "s_awready"},
                                         std::pair{no_wready, "s_wready"},
                                         std::pair{no_bvalid, "s_bvalid"},
                                         std::pair{no_arready, "s_arready"},
                                         std::pair{no_rvalid, "s_rvalid"}));

TEST(LiteSlave, ThatAnswersTooEarlyIsNamedWithSignalAndCycle) {
  EXPECT_THAT(outcome_of(early_bvalid),
              ContainsRegex("^protocol_violation: .* cycle [0-9]+: bvalid is high before"));
}

TEST(Fatal, EndsTheRunAtItsCycleWithFileLineAndWaves) {
  const ScratchFolder folder;
  BlockRig::Options options;
  options.trace_dir = folder / "waves";
  EXPECT_THAT(outcome_of(fatal, options),
              AllOf(StartsWith("rtl_failure: dut, cycle 100: "), HasSubstr("lite_slave.sv:43: "),
                    HasSubstr("told to stop")));
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_core::sc_time(400, sc_core::SC_NS));
  // An FST header holds the last time in its bytes 17 to 24, highest first.
  std::uint64_t last_picosecond = 0;
  for (const char byte : read_file(folder / "waves/dut.fst").value().substr(17, 8)) {
    last_picosecond = last_picosecond << 8 | static_cast<std::uint8_t>(byte);
  }
  EXPECT_EQ(last_picosecond, 404'000U);
}

TEST(ApbSlave, BehindAResetSynchroniserTakesTheFirstWriteAndReportsErrors) {
  const auto program = [](NativeDriver& native) {
    native.write_register(0, 0xC0FFEE);
    EXPECT_EQ(native.read_register(0), 0xC0FFEEU);
    EXPECT_TRUE(answers(native, ScriptedMaster::unmapped_register - 4));
    EXPECT_FALSE(answers(native, ScriptedMaster::unmapped_register));
  };
  EXPECT_EQ(BlockRig(ScriptedMaster::manifest()).run(program), "ok");
}

auto building(const RtlManifest& manifest, const BusConfig& bus = {}) {
  return [=] { const BlockRig rig(manifest, {.bus = bus}); };
}

TEST(Ports, AMissingOneIsReportedWithTheNamesThatWereTried) {
  RtlManifest manifest = lite_slave();
  manifest.ports.interrupts = {{"irq"}};
  EXPECT_THAT(building(manifest), throws_saying<InputError>("lite_slave.sv:3: ", "irq or irq_o"));
}

TEST(Ports, AWrongDirectionIsReportedWithItsLine) {
  RtlManifest manifest = lite_slave();
  manifest.ports.idle = {"rst_ni"};
  EXPECT_THAT(building(manifest),
              throws_saying<InputError>("lite_slave.sv:5: rst_ni", "is an input", "an output"));
}

TEST(Ports, AWrongWidthIsReportedWithItsLine) {
  RtlManifest manifest = lite_slave();
  manifest.ports.clock = "s_araddr";
  EXPECT_THAT(building(manifest),
              throws_saying<InputError>("lite_slave.sv:9: S_ARADDR", "5 bits", "needs 1"));
}

TEST(Ports, AMasterWiderThanTheBusIsRefusedWithTheFix) {
  EXPECT_THAT(building(ScriptedMaster::manifest(), {.width = 32}),
              throws_saying<InputError>("scripted_master.sv:10: m_wdata", "set bus.width to 64"));
}

RtlManifest apb_adder() {
  return {{.top = "apb_adder",
           .files = {PQVP_TESTS_DIR "/rtl-bridge/fixtures/apb_adder.vhd"},
           .parameters = {{"Step", "8'h21"}, {"Down", "1"}}},
          {.clock = "clk", .resets = {{"rst_n", false}}, .slave = {"apb"}}};
}

TEST(Vhdl, RunsWithItsGenericsAndAFailedAssertionNamesItsLine) {
  std::uint32_t got = 0;
  const auto program = [&](NativeDriver& native) {
    native.write_register(0, 0x1234);
    got = native.read_register(0);
    native.write_register(4, 0);
  };
  EXPECT_THAT(BlockRig(apb_adder()).run(program),
              AllOf(StartsWith("rtl_failure"), HasSubstr("apb_adder.vhd:24: ")));
  EXPECT_EQ(got, 0x1213U);
}

RtlManifest power_up() { return {fixture("power_up"), apb_adder().ports}; }

TEST(PowerUp, TripsNoAssertionAndResetReachesAGatedClocksFlipFlops) {
  const auto program = [](NativeDriver& native) { EXPECT_EQ(native.read_register(0), 0x42U); };
  EXPECT_EQ(BlockRig(power_up()).run(program), "ok");
}

TEST(PowerUp, AMemoryFileThatIsMissingEndsTheRun) {
  RtlManifest manifest = power_up();
  manifest.design.parameters["Rom"] = "\"absent.hex\"";
  EXPECT_THAT(BlockRig(manifest).run([](NativeDriver& native) { native.read_register(0); }),
              AllOf(StartsWith("rtl_failure"), HasSubstr("absent.hex"), HasSubstr("not found")));
}

TEST(Vhdl, WithoutGhdlSaysWhatToInstall) {
  setenv("PATH", "", 1);
  EXPECT_THAT(building(apb_adder()), throws_saying<InputError>("apt install ghdl"));
}

}  // namespace
}  // namespace pqvp
