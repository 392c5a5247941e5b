#include "models/kernel/input_error.hpp"
#include "rtl-bridge/protocols/axi/pins.hpp"
#include "tests/rtl-bridge/fixtures.hpp"

namespace pqvp {
namespace {

RtlDesign only_ports() {
  RtlDesign design = fixture("axi_ports");
  design.waived.rules.emplace(Waivers::undriven);
  return design;
}

class AxiPorts : public testing::Test {
 protected:
  [[nodiscard]] auto finding(const char* prefix, AxiKind kind = AxiKind::master) const {
    return [=, this] { AxiPins::find({rtl_, "AXI", prefix}, kind); };
  }

  RtlInstance rtl_{load(only_ports()), 0};
};

TEST_F(AxiPorts, AreFoundByPrefixAndOptionalOnesMayBeAbsent) {
  const auto pins = AxiPins::find({rtl_, "AXI", "full_"}, AxiKind::master);
  pins.arready.set(1);
  pins.rid.set(21);
  EXPECT_EQ(rtl_.pin("full_arready_i").get(), 1U);
  EXPECT_EQ(rtl_.pin("full_awready_i").get(), 0U);
  EXPECT_EQ(rtl_.pin("full_rid_i").get(), 21U);
  EXPECT_EQ(pins.wdata.width(), 128U);
  EXPECT_TRUE(pins.arlen.present());
  EXPECT_FALSE(pins.awlen.present());
}

TEST_F(AxiPorts, LiteHasNoBurstSignals) {
  const auto pins = AxiPins::find({rtl_, "AXI", "lite_"}, AxiKind::lite);
  EXPECT_TRUE(pins.bresp.present());
  EXPECT_FALSE(pins.awlen.present());
}

TEST_F(AxiPorts, AnAddressMayLeaveOutItsLowBits) {
  EXPECT_EQ(AxiPins::find({rtl_, "AXI", "lite_"}, AxiKind::lite).araddr_lowest_bit, 2U);
}

TEST_F(AxiPorts, AMasterMayOnlyRead) {
  const auto pins = AxiPins::find({rtl_, "AXI", "reader_"}, AxiKind::master);
  EXPECT_FALSE(pins.awvalid.present());
  EXPECT_EQ(pins.data_width(), 64U);
}

TEST_F(AxiPorts, AMasterIsNoSlave) {
  EXPECT_THAT(finding("full_", AxiKind::lite),
              throws_saying<InputError>("full_awvalid_o", "is an output", "needs an input"));
}

TEST_F(AxiPorts, AMissingOneIsNamed) {
  EXPECT_THAT(finding("no_data_"), throws_saying<InputError>("axi_ports", "no_data_wdata_o"));
}

TEST_F(AxiPorts, AWrongWidthIsNamedWithTheRightOne) {
  EXPECT_THAT(finding("odd_"), throws_saying<InputError>("odd_wdata", "48 bits", "power of two"));
  EXPECT_THAT(finding("uneven_"), throws_saying<InputError>("uneven_rdata", "needs 32"));
  EXPECT_THAT(finding("strobe_"), throws_saying<InputError>("strobe_wstrb", "needs 8"));
  EXPECT_THAT(finding("length_"), throws_saying<InputError>("length_awlen", "needs 8"));
  EXPECT_THAT(finding("wide_", AxiKind::lite), throws_saying<InputError>("needs 32 or 64"));
}

}  // namespace
}  // namespace pqvp
