// The bridge's AXI4 slave, under a master that does all that AXI allows and some that it does not.

#include <random>

#include "tests/rtl-bridge/scripted_master.hpp"

namespace pqvp {
namespace {

using Request = ScriptedMaster::Request;
using testing::ContainsRegex;
using testing::StartsWith;

constexpr std::uint64_t ram = BlockRig::ram_base;
constexpr unsigned lanes = ScriptedMaster::bus_bytes;
constexpr unsigned decode_error = 3;

/// The addresses of each beat's bytes, stepped as in the pseudocode of the AXI specification.
std::vector<std::vector<std::uint64_t>> addresses(const Request& request) {
  const std::uint64_t bytes = 1U << request.size;
  const std::uint64_t total = bytes * request.beats;
  const std::uint64_t boundary = request.address / total * total;
  std::vector<std::vector<std::uint64_t>> beats(request.beats);
  std::uint64_t address = request.address;
  for (auto& beat : beats) {
    const std::uint64_t end = address / bytes * bytes + bytes;
    for (std::uint64_t byte = address; byte < end; ++byte) beat.push_back(byte);
    if (request.type != BurstType::fixed) address = end;
    if (request.type == BurstType::wrap && address == boundary + total) address = boundary;
  }
  return beats;
}

/// Plays random legal bursts, and follows them in a byte array.
class RandomBursts {
 public:
  explicit RandomBursts(NativeDriver& native) : host_(native) {
    for (auto& byte : model_) byte = static_cast<std::uint8_t>(random_());
    host_.debug(tlm::TLM_WRITE_COMMAND, ram, model_);
  }

  /// AXI does not order reads against writes, so each round gives them a page each.
  void round(unsigned number) {
    std::vector<Request> reads;
    std::vector<Request> writes;
    for (int i = 0; i < 4; ++i) {
      master_.read(reads.emplace_back(request(number % 2)));
      queue_write(writes.emplace_back(request(1 - number % 2)));
    }
    master_.play(pause(), pause());
    for (const Request& read : reads) check_read(read);
    for (const Request& write : writes) {
      const auto response = master_.pop_write();
      EXPECT_EQ(std::pair(response.id, response.code), std::pair(write.id, 0U));
    }
    std::vector<std::uint8_t> memory(model_.size());
    host_.debug(tlm::TLM_READ_COMMAND, ram, memory);
    EXPECT_TRUE(memory == model_) << "memory differs after round " << number;
  }

  MasterTraffic expected;

 private:
  unsigned below(unsigned bound) { return static_cast<unsigned>(random_() % bound); }
  unsigned pause() { return below(3) == 0 ? below(20) : 0; }

  Request request(unsigned page) {
    Request r{.address = ram + 4096 * page + below(1024),
              .beats = 1 + below(16),
              .size = std::min(below(6), 3U),
              .type = static_cast<BurstType>(below(3)),
              .id = below(16),
              .delay = 3 * pause()};
    if (r.type == BurstType::incr && below(20) == 0) r.beats = 200;
    if (r.type == BurstType::wrap) {
      r.beats = 2U << below(4);
      r.address = r.address >> r.size << r.size;
    }
    return r;
  }

  void queue_write(const Request& write) {
    master_.write(write);
    const bool holes = below(2) == 0;
    unsigned left = write.beats;
    std::uint32_t bytes = 0;
    for (const auto& beat : addresses(write)) {
      const std::uint64_t data = random_();
      unsigned strobes = 0;
      for (const std::uint64_t address : beat) {
        if (holes && below(2) == 0) continue;
        strobes |= 1U << address % lanes;
        model_[address - ram] = static_cast<std::uint8_t>(data >> 8 * (address % lanes));
        ++bytes;
      }
      master_.beat(data, strobes, --left == 0, pause() / 4);
    }
    expected.written.count(bytes, write.beats);
  }

  void check_read(const Request& read) {
    unsigned left = read.beats;
    std::uint32_t bytes = 0;
    for (const auto& beat : addresses(read)) {
      const auto got = master_.pop_read();
      EXPECT_EQ(std::tuple(got.id, got.code, got.last), std::tuple(read.id, 0U, --left == 0));
      for (const std::uint64_t address : beat) {
        EXPECT_EQ(got.data >> 8 * (address % lanes) & 0xFF, model_[address - ram]) << address;
        ++bytes;
      }
    }
    expected.read.count(bytes, read.beats);
  }

  NativeDriver& host_;
  ScriptedMaster master_{host_};
  std::mt19937_64 random_{1};
  std::vector<std::uint8_t> model_ = std::vector<std::uint8_t>(BlockRig::ram_bytes);
};

class AnyLegalMaster : public testing::TestWithParam<BlockRig::Options> {};

TEST_P(AnyLegalMaster, MovesTheBytesThatAByteArrayDoes) {
  BlockRig rig(ScriptedMaster::manifest(), GetParam());
  const auto program = [&](NativeDriver& native) {
    RandomBursts bursts(native);
    for (unsigned round = 0; round < 50 && !HasFailure(); ++round) bursts.round(round);
    EXPECT_EQ(rig.dut->traffic().read, bursts.expected.read);
    EXPECT_EQ(rig.dut->traffic().written, bursts.expected.written);
  };
  EXPECT_EQ(rig.run(program), "ok");
}

INSTANTIATE_TEST_SUITE_P(Clocks, AnyLegalMaster,
                         testing::Values(BlockRig::Options{},
                                         BlockRig::Options{.bus = {.outstanding = 1}},
                                         BlockRig::Options{.own_hertz = 90'000'000},
                                         BlockRig::Options{.own_hertz = 700'000'000}));

class Master : public testing::Test {
 protected:
  std::string run(const std::function<void(ScriptedMaster&)>& program) {
    return rig_.run([&](NativeDriver& native) {
      ScriptedMaster master(native);
      program(master);
    });
  }
  std::int64_t cycles_to_play(ScriptedMaster& master, unsigned rready_delay = 0) const {
    const Cycles before = rig_.dut->runner().busy_cycles();
    master.play(rready_delay);
    return (rig_.dut->runner().busy_cycles() - before).count();
  }

  BlockRig rig_{ScriptedMaster::manifest(), {.bus = {.outstanding = 16}}};
};

TEST_F(Master, TakesAsLongForANarrowBurstAsForAWideOneOfAsManyBeats) {
  const auto program = [&](ScriptedMaster& master) {
    const auto cycles = [&](unsigned beats, unsigned size) {
      master.read({.address = ram, .beats = beats, .size = size});
      return cycles_to_play(master);
    };
    EXPECT_EQ(cycles(64, 0), cycles(64, 3));
    EXPECT_EQ(cycles(64, 0), cycles(8, 3) + 56);
  };
  EXPECT_EQ(run(program), "ok");
}

TEST(LateRready, HoldsTheBusUntilTheLastBeatIsTaken) {
  // With one request in flight, the second read starts only at the first one's END_RESP.
  BlockRig rig(ScriptedMaster::manifest(), {.bus = {.outstanding = 1}});
  const auto program = [&](NativeDriver& native) {
    ScriptedMaster master(native);
    const auto cycles = [&](unsigned rready_delay) {
      const Cycles before = rig.dut->runner().busy_cycles();
      for (int i = 0; i < 2; ++i) master.read({.address = ram, .beats = 4});
      master.play(rready_delay);
      return (rig.dut->runner().busy_cycles() - before).count();
    };
    EXPECT_EQ(cycles(10), cycles(0) + 2 * 4 * 10);
  };
  EXPECT_EQ(rig.run(program), "ok");
}

TEST_F(Master, GetsADecodeErrorOutsideMemoryAndBeyond4GiB) {
  const auto program = [](ScriptedMaster& master) {
    for (const std::uint64_t address : {ram - 4096, ram + (std::uint64_t{1} << 32), ram}) {
      master.read({.address = address});
      master.write({.address = address, .beats = 2, .size = 0});
      master.beat(0, 1, false);
      master.beat(0, 2, true);
      master.play();
      EXPECT_EQ(master.pop_read().code, address == ram ? 0 : decode_error);
      EXPECT_EQ(master.pop_write().code, address == ram ? 0 : decode_error);
    }
  };
  EXPECT_EQ(run(program), "ok");
}

TEST_F(Master, ThatBreaksARuleIsNamedWithSignalAndCycle) {
  const auto program = [](ScriptedMaster& master) {
    master.write({.address = ram, .beats = 2});
    master.beat(0, 0xFF, true);
    master.play();
  };
  EXPECT_THAT(run(program), ContainsRegex("^protocol_violation: dut: .* cycle [0-9]+: wlast is"));
}

TEST_F(Master, ThatNeverTakesReadDataHangs) {
  const auto program = [](ScriptedMaster& master) {
    master.read({.address = ram});
    master.play(0xFFFF);
  };
  EXPECT_THAT(run(program), StartsWith("hang: dut has not raised m_rready"));
}

TEST_F(Master, ThatNeverTakesAWriteResponseHangs) {
  const auto program = [](ScriptedMaster& master) {
    master.write({.address = ram});
    master.beat(0, 0xFF, true);
    master.play(0, 0xFFFF);
  };
  EXPECT_THAT(run(program), StartsWith("hang: dut has not raised m_bready"));
}

TEST_F(Master, ThatWithholdsWriteDataHangs) {
  const auto program = [](ScriptedMaster& master) {
    master.write({.address = ram});
    master.play();
  };
  EXPECT_THAT(run(program), StartsWith("hang: dut has not raised m_wvalid"));
}

TEST_F(Master, ThatWithholdsAWriteAddressHangs) {
  const auto program = [](ScriptedMaster& master) {
    master.beat(0, 0xFF, true);
    master.play();
    master.read({.address = ram, .delay = 4000});
    master.play();
  };
  EXPECT_THAT(run(program), StartsWith("hang: dut has not raised m_awvalid"));
}

TEST_F(Master, ThatIsSlowButMovesDoesNotHang) {
  const auto program = [&](ScriptedMaster& master) {
    master.read({.address = ram, .beats = 8});
    EXPECT_GT(cycles_to_play(master, BlockRig::stall_timeout - 10), 7 * BlockRig::stall_timeout);
  };
  EXPECT_EQ(run(program), "ok");
}

}  // namespace
}  // namespace pqvp
