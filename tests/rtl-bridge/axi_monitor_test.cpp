#include <array>
#include <deque>
#include <optional>

#include "rtl-bridge/protocols/axi/monitor.hpp"
#include "tests/rtl-bridge/fixtures.hpp"

namespace pqvp {
namespace {

enum BurstType : std::uint8_t { fixed, incr, wrap, reserved };

struct Burst {
  std::uint64_t address = 0;
  unsigned beats = 1;
  unsigned beat_bytes = 8;
  BurstType type = incr;
  unsigned id = 0;
};

/// An interface on plain storage, 64 bits wide with every READY high unless a test says otherwise.
class AxiRules : public testing::Test, protected AxiPins {
 protected:
  AxiRules() { connect(AxiKind::master, 64); }

  void connect(AxiKind kind, unsigned data_bits) {
    static_cast<AxiPins&>(*this) = {};
    add(1, {&awvalid, &wvalid, &bvalid, &arvalid, &rvalid});
    add(1, {&awready, &wready, &bready, &arready, &rready});
    add(32, {&awaddr, &araddr});
    add(data_bits, {&wdata, &rdata});
    add(data_bits / 8, {&wstrb});
    add(2, {&bresp, &rresp});
    add(3, {&awprot, &arprot});
    if (kind == AxiKind::master) {
      add(1, {&wlast, &rlast, &awlock, &arlock});
      add(2, {&awburst, &arburst});
      add(3, {&awsize, &arsize});
      add(4, {&awid, &bid, &arid, &rid, &awcache, &arcache, &awqos, &arqos, &awregion, &arregion});
      add(4, {&awuser, &wuser, &buser, &aruser, &ruser});
      add(8, {&awlen, &arlen});
    }
    for (const Pin ready : {awready, wready, bready, arready, rready}) ready.set(1);
    monitor_.emplace("acc.dma", static_cast<const AxiPins&>(*this));
    cycle_ = 0;
  }
  void restart() { connect(AxiKind::master, 64); }

  /// Samples a cycle, and lowers each VALID that has met its READY.
  void tick() {
    monitor_->sample(Cycles{cycle_++});
    for (const auto& [valid, ready] :
         {std::pair{awvalid, awready}, std::pair{wvalid, wready}, std::pair{bvalid, bready},
          std::pair{arvalid, arready}, std::pair{rvalid, rready}}) {
      if (ready.get() != 0) valid.set(0);
    }
  }
  void expect_violation(const std::string& text) {
    const auto expected = "acc.dma: AXI violation in cycle " + std::to_string(cycle_) + ": " + text;
    EXPECT_THAT([&] { tick(); }, throws_saying<ProtocolViolation>(expected));
  }
  void expect_legal() { EXPECT_NO_THROW(tick()) << "in cycle " << cycle_ - 1; }

  void offer_aw(const Burst& burst) {
    offer(burst, {awvalid, awaddr, awlen, awsize, awburst, awid});
  }
  void offer_ar(const Burst& burst) {
    offer(burst, {arvalid, araddr, arlen, arsize, arburst, arid});
  }
  void offer_w(std::uint64_t strobes, bool last) {
    wvalid.set(1);
    wstrb.set(strobes);
    wlast.set(last ? 1 : 0);
  }
  void offer_b(unsigned id = 0) {
    bvalid.set(1);
    bid.set(id);
  }
  void offer_r(bool last, unsigned id = 0) {
    rvalid.set(1);
    rlast.set(last ? 1 : 0);
    rid.set(id);
  }

  /// Leaves a legal transfer waiting on each of the five channels.
  void stall_every_channel() {
    restart();
    offer_aw({});
    offer_w(0xFF, true);
    offer_ar({});
    tick();
    for (const Pin ready : {awready, wready, bready, arready, rready}) ready.set(0);
    offer_aw({.beats = 2, .beat_bytes = 4});
    offer_w(0x0F, false);
    offer_b();
    offer_ar({.beats = 2, .beat_bytes = 4});
    offer_r(true);
    tick();
    tick();
  }

  /// Each beat may use exactly its `lanes`.
  void expect_lanes(const Burst& burst, const std::vector<unsigned>& lanes) {
    for (std::size_t wrong = 0; wrong < lanes.size(); ++wrong) {
      for (unsigned lane = 0; lane < 8; ++lane) {
        restart();
        offer_aw(burst);
        for (std::size_t beat = 0; beat < wrong; ++beat) {
          offer_w(lanes[beat], false);
          expect_legal();
        }
        offer_w(1U << lane, wrong + 1 == lanes.size());
        if ((lanes[wrong] >> lane & 1U) != 0) {
          expect_legal();
        } else {
          expect_violation("wstrb enables byte " + std::to_string(lane));
        }
      }
    }
  }

  std::optional<AxiMonitor> monitor_;

 private:
  void add(unsigned width, std::initializer_list<Pin*> pins) {
    for (Pin* pin : pins) *pin = Pin(storage_.emplace_back().data(), width);
  }
  static void offer(const Burst& burst, const std::array<Pin, 6>& pins) {
    const auto& [valid, address, length, size, type, id] = pins;
    valid.set(1);
    address.set(burst.address);
    length.set(burst.beats - 1);
    size.set(std::countr_zero(burst.beat_bytes));
    type.set(burst.type);
    id.set(burst.id);
  }

  std::deque<std::array<std::uint8_t, 128>> storage_;
  std::int64_t cycle_ = 0;
};

struct Named {
  const char* name;
  Pin* pin;
};
#define NAMED(signal) \
  Named { #signal, &(signal) }

TEST_F(AxiRules, ValidMustStayUntilReady) {
  for (const auto [name, pin] :
       {NAMED(awvalid), NAMED(wvalid), NAMED(bvalid), NAMED(arvalid), NAMED(rvalid)}) {
    stall_every_channel();
    pin->set(0);
    expect_violation(std::string(name) + " fell before");
  }
}

TEST_F(AxiRules, EveryPayloadSignalMustStayUntilReady) {
  for (const auto [name, pin] :
       {NAMED(awid),    NAMED(awaddr), NAMED(awlen), NAMED(awsize),   NAMED(awburst), NAMED(awlock),
        NAMED(awcache), NAMED(awprot), NAMED(awqos), NAMED(awregion), NAMED(awuser),  NAMED(wdata),
        NAMED(wstrb),   NAMED(wlast),  NAMED(wuser), NAMED(bid),      NAMED(bresp),   NAMED(buser),
        NAMED(arid),    NAMED(araddr), NAMED(arlen), NAMED(arsize),   NAMED(arburst), NAMED(arlock),
        NAMED(arcache), NAMED(arprot), NAMED(arqos), NAMED(arregion), NAMED(aruser),  NAMED(rid),
        NAMED(rdata),   NAMED(rresp),  NAMED(rlast), NAMED(ruser)}) {
    stall_every_channel();
    for (const Pin ready : {awready, wready, bready, arready, rready}) ready.set(1);
    pin->set(pin->get() ^ 1U);
    expect_violation(std::string(name) + " changed");
  }
}

TEST_F(AxiRules, DataMayChangeInLanesThatCarryNothing) {
  offer_ar({.address = 2, .beat_bytes = 2});
  tick();
  wready.set(0);
  rready.set(0);
  offer_w(0x0F, true);
  offer_r(true);
  tick();
  wdata.set(0xFFFF'FFFF'0000'0000);
  rdata.set(0xFFFF'FFFF'0000'FFFF);
  expect_legal();
  rdata.set(0x0100'0000);
  expect_violation("rdata changed in byte 3");
}

TEST_F(AxiRules, TheWidestBusIsCheckedToItsLastLane) {
  std::array<std::uint8_t, 128> bytes{};
  connect(AxiKind::master, 1024);
  offer_aw({.beat_bytes = 64});
  offer_w(0, true);
  bytes[15] = 0x80;
  wstrb.write(bytes);
  wready.set(0);
  tick();
  wready.set(1);
  expect_violation("wstrb enables byte 127");

  connect(AxiKind::master, 1024);
  wvalid.set(1);
  wstrb.write(bytes);
  wready.set(0);
  tick();
  bytes[127] = 1;
  wdata.write(bytes);
  expect_violation("wdata changed in byte 127");
}

TEST_F(AxiRules, ABurstMustHaveALegalShape) {
  const std::vector<std::pair<Burst, std::string>> cases{
      {{.address = 0xF80, .beats = 16}, ""},
      {{.address = 0xF87, .beats = 16}, ""},
      {{.address = 0xF88, .beats = 16}, "addr 0xf88 starts 16 beats of 8 bytes, which cross"},
      {{.address = 0xF00, .beats = 256, .beat_bytes = 1}, ""},
      {{.address = 0xF01, .beats = 256, .beat_bytes = 1}, "addr 0xf01"},
      {{.beat_bytes = 16}, "size asks for 16 bytes a beat on a bus of 8"},
      {{.type = reserved}, "burst is 3"},
      {{.address = 0xFF8, .beats = 16, .type = fixed}, ""},
      {{.beats = 17, .type = fixed}, "len asks for 17 beats, but a FIXED"},
      {{.address = 0xFF8, .beats = 16, .type = wrap}, ""},
      {{.beats = 1, .type = wrap}, "len asks for 1 beats, but a WRAP"},
      {{.beats = 3, .type = wrap}, "len asks for 3 beats, but a WRAP"},
      {{.beats = 32, .type = wrap}, "len asks for 32 beats, but a WRAP"},
      {{.address = 4, .beats = 4, .type = wrap}, "addr 0x4 of a WRAP burst is not aligned"}};
  for (const auto& [burst, rule] : cases) {
    restart();
    offer_aw(burst);
    awready.set(0);
    rule.empty() ? expect_legal() : expect_violation("aw" + rule);
    restart();
    offer_ar(burst);
    rule.empty() ? expect_legal() : expect_violation("ar" + rule);
  }
}

TEST_F(AxiRules, LastMarksTheLastBeatAndNoOther) {
  offer_aw({.beats = 2});
  offer_w(0xFF, true);
  expect_violation("wlast is high on beat 1 of 2");
  restart();
  offer_aw({.beats = 1});
  offer_w(0xFF, false);
  expect_violation("wlast is low on beat 1 of 1");

  restart();
  offer_ar({.beats = 2});
  tick();
  offer_r(true);
  expect_violation("rlast is high on beat 1 of 2");
  restart();
  offer_ar({.beats = 2});
  tick();
  offer_r(false);
  tick();
  offer_r(false);
  expect_violation("rlast is low on beat 2 of 2");
}

TEST_F(AxiRules, StrobesStayWithinTheAddressedLanes) {
  expect_lanes({.address = 0x103, .beats = 2}, {0xF8, 0xFF});
  expect_lanes({.address = 0x105, .beats = 4, .beat_bytes = 2}, {0x20, 0xC0, 0x03, 0x0C});
  expect_lanes({.address = 0x105, .beats = 2, .beat_bytes = 4, .type = fixed}, {0xE0, 0xE0});
  expect_lanes({.address = 0x106, .beats = 4, .beat_bytes = 1, .type = wrap},
               {0x40, 0x80, 0x10, 0x20});
}

TEST_F(AxiRules, DataMayComeBeforeItsAddressAndIsCheckedThen) {
  for (const bool last : {false, true, false, true}) {
    offer_w(0xFF, last);
    expect_legal();
  }
  offer_aw({.beats = 2});
  expect_legal();
  offer_b();
  expect_legal();
  offer_aw({.beats = 3});
  expect_violation("wlast is high on beat 2 of 3");
}

TEST_F(AxiRules, AWriteResponseFollowsBothAddressAndData) {
  const std::string early = "bvalid is high before a write with ID 0";
  offer_aw({});
  tick();
  offer_w(0xFF, true);
  offer_b();
  expect_violation(early);

  restart();
  offer_w(0xFF, true);
  tick();
  offer_aw({});
  offer_b();
  expect_violation(early);
}

TEST_F(AxiRules, ReadDataFollowsItsAddress) {
  offer_ar({});
  offer_r(true);
  expect_violation("rvalid is high before a read with ID 0");
}

TEST_F(AxiRules, ResponsesMayPassEachOtherOnlyBetweenIds) {
  for (const Burst& burst :
       {Burst{.beats = 2, .id = 1}, Burst{.beats = 2, .id = 2}, Burst{.beats = 1, .id = 1}}) {
    offer_ar(burst);
    offer_aw({.id = burst.id});
    offer_w(0xFF, true);
    tick();
  }
  for (const auto& [last, id] :
       {std::pair{false, 2U}, {false, 1U}, {true, 2U}, {true, 1U}, {true, 1U}}) {
    offer_r(last, id);
    expect_legal();
  }
  for (const unsigned id : {2U, 1U}) {
    offer_b(id);
    expect_legal();
  }
  offer_b(2);
  expect_violation("bvalid is high before a write with ID 2");
  offer_r(true, 1);
  expect_violation("rvalid is high before a read with ID 1");
}

TEST_F(AxiRules, OnlyAnExclusiveAccessGetsExokay) {
  for (const unsigned exclusive : {1U, 0U}) {
    restart();
    for (const Pin lock : {awlock, arlock}) lock.set(exclusive);
    for (const Pin response : {bresp, rresp}) response.set(1);
    offer_aw({});
    offer_w(0xFF, true);
    offer_ar({});
    tick();
    offer_b();
    exclusive != 0 ? expect_legal() : expect_violation("bresp is EXOKAY");
    offer_r(true);
    exclusive != 0 ? expect_legal() : expect_violation("rresp is EXOKAY");
  }
}

TEST_F(AxiRules, LiteAccessesAreSingleBeatsOfTheFullWidth) {
  connect(AxiKind::lite, 32);
  offer_aw({.address = 0xFFC});
  offer_w(0xF, true);
  offer_ar({.address = 0xFFC});
  expect_legal();
  offer_b();
  offer_r(true);
  expect_legal();
  offer_r(true);
  expect_violation("rvalid is high before");
}

TEST_F(AxiRules, ResetForgetsEverything) {
  stall_every_channel();
  monitor_->reset();
  for (const Pin valid : {awvalid, wvalid, bvalid, arvalid, rvalid}) valid.set(0);
  expect_legal();
  offer_b();
  expect_violation("bvalid is high before");
}

}  // namespace
}  // namespace pqvp
