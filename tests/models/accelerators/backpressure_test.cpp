// The shell's RTL against an AXI slave that stalls, which the bridge's own never does.

#include <deque>
#include <map>

#include "models/accelerators/shell/register_map.h"
#include "rtl-bridge/protocols/axi/monitor.hpp"
#include "rtl-bridge/runner/shell_design.hpp"
#include "tests/models/accelerators/mixer.hpp"

namespace pqvp::test {
namespace {

/// Plays the AXI4-Lite master and a memory, pin by pin, with drawn gaps in every channel.
class StallingBench {
 public:
  explicit StallingBench(const MixerBuild& build)
      : bus_bytes_(build.bus_width / 8),
        rtl_(Plugin::load(shell_design(Mixer(build.shape).describe(), {build.fifo},
                                       {.width = build.bus_width}),
                          false),
             1) {
    for (const unsigned level : {0U, 1U}) {
      clk_.set(level);
      rtl_.eval();
    }
    rtl_.pin("rst_ni").set(1);
  }

  /// Address and data come in either order, and the response waits.
  void write_register(std::uint32_t offset, std::uint32_t value) {
    lite_.awaddr.set(offset);
    lite_.wdata.set(value);
    lite_.wstrb.set(0xF);
    bool address = false;
    bool data = false;
    for (bool answered = false; !answered;) {
      lite_.awvalid.set(!address && (lite_.awvalid.get() != 0 || coin()) ? 1 : 0);
      lite_.wvalid.set(!data && (lite_.wvalid.get() != 0 || coin()) ? 1 : 0);
      lite_.bready.set(coin() ? 1 : 0);
      tick([&] {
        address |= handshake(lite_.awvalid, lite_.awready);
        data |= handshake(lite_.wvalid, lite_.wready);
        answered = handshake(lite_.bvalid, lite_.bready);
      });
    }
  }

  /// Gives STATUS.
  std::uint32_t run_until_idle() {
    do {
      tick([] {});
    } while (rtl_.pin("idle_o").get() == 0);
    rtl_.pin("debug_offset_i").set(PQVP_REG(STATUS));
    rtl_.eval();
    return static_cast<std::uint32_t>(rtl_.pin("debug_data_o").get());
  }

  Bytes memory = Bytes(0x1'0000, 0xEE);

 private:
  struct Burst {
    std::uint64_t address;  ///< of the next beat
    std::uint64_t beats;
  };
  struct Beat {
    Bytes data;
    std::uint64_t strobes;
  };

  bool coin() { return random_.between(0, 2) == 0; }
  static bool handshake(const Pin& valid, const Pin& ready) {
    return valid.get() != 0 && ready.get() != 0;
  }
  [[nodiscard]] Burst burst(const Pin& address, const Pin& length) const {
    return {address.get() / bus_bytes_ * bus_bytes_, length.get() + 1};
  }

  void tick(const std::function<void()>& sample_registers) {
    if (cycle_ > Cycles{2'000'000}) throw std::runtime_error("the shell hangs");
    drive();
    clk_.set(0);
    rtl_.eval();
    lite_monitor_.sample(cycle_);
    axi_monitor_.sample(cycle_);
    sample_registers();
    sample();
    clk_.set(1);
    rtl_.eval();
    cycle_ += one_cycle;
  }

  /// The shell is always ready for responses. The read data of different IDs interleaves.
  void drive() {
    for (const Pin& ready : {axi_.arready, axi_.awready, axi_.wready}) ready.set(coin() ? 1 : 0);
    const auto id = random_.between(0, 2);
    auto& bursts = reads_[id];
    axi_.rvalid.set(bursts.empty() ? 0 : 1);
    if (!bursts.empty()) {
      axi_.rid.set(id);
      axi_.rdata.write(std::span(memory).subspan(bursts.front().address, bus_bytes_));
      bursts.front().address += bus_bytes_;
      axi_.rlast.set(--bursts.front().beats == 0 ? 1 : 0);
      if (bursts.front().beats == 0) bursts.pop_front();
    }
    const bool answer = responses_ != 0 && coin();
    axi_.bvalid.set(answer ? 1 : 0);
    axi_.bid.set(output_stream);
    responses_ -= answer ? 1 : 0;
  }

  void sample() {
    if (handshake(axi_.arvalid, axi_.arready)) {
      reads_[axi_.arid.get()].push_back(burst(axi_.araddr, axi_.arlen));
    }
    if (handshake(axi_.awvalid, axi_.awready)) writes_.push_back(burst(axi_.awaddr, axi_.awlen));
    if (handshake(axi_.wvalid, axi_.wready)) {
      axi_.wdata.read(beats_.emplace_back(Beat{Bytes(bus_bytes_), axi_.wstrb.get()}).data);
    }
    for (; !writes_.empty() && !beats_.empty(); beats_.pop_front()) {
      Burst& write = writes_.front();
      for (std::uint32_t lane = 0; lane < bus_bytes_; ++lane) {
        if ((beats_.front().strobes >> lane & 1U) == 0) continue;
        memory.at(write.address + lane) = beats_.front().data[lane];
      }
      write.address += bus_bytes_;
      if (--write.beats != 0) continue;
      writes_.pop_front();
      ++responses_;
    }
  }

  std::uint32_t bus_bytes_;
  RtlInstance rtl_;
  Pin clk_ = rtl_.pin("clk_i");
  AxiPins lite_ = AxiPins::find({rtl_, "AXI", "s_axil_"}, AxiKind::lite);
  AxiPins axi_ = AxiPins::find({rtl_, "AXI", "m_axi_"}, AxiKind::master);
  AxiMonitor lite_monitor_{"s_axil", lite_};
  AxiMonitor axi_monitor_{"m_axi", axi_};
  Random random_{1, "stalls"};
  Cycles cycle_;
  std::map<std::uint64_t, std::deque<Burst>> reads_;
  std::deque<Burst> writes_;
  std::deque<Beat> beats_;
  int responses_ = 0;
};

TEST(Backpressure, TheShellKeepsToAxiAndIsRightWhateverStallsIt) {
  for (const MixerBuild& build : mixer_builds) {
    StallingBench bench(build);
    Random random(1, "jobs");
    const auto draw = [&](int min, int max) {
      return static_cast<std::uint32_t>(random.between(min, max));
    };
    for (int number = 0; number < 40; ++number) {
      const std::vector<int> groups(draw(0, 12), static_cast<int>(draw(1, 8)));
      const auto job =
          MixerJob::make(build.shape, {draw(1, 4), draw(0, 2)}, groups, random, 0, true);
      const std::map<std::size_t, const Bytes*> buffers{
          {0, &job.data}, {1, &job.headers}, {output_stream, &job.expected}};
      Bytes expected = bench.memory;
      for (const auto& [stream, bytes] : buffers) {
        const auto address = static_cast<std::uint32_t>(0x4000 * stream) + draw(0, 4095);
        std::ranges::copy(*bytes, expected.begin() + address);
        if (stream != output_stream) std::ranges::copy(*bytes, bench.memory.begin() + address);
        bench.write_register(PQVP_STREAM_REG(stream, ADDRESS), address);
        bench.write_register(PQVP_STREAM_REG(stream, LENGTH), bytes->size());
      }
      bench.write_register(PQVP_REG(DMA), draw(0, 15) | PQVP_PUT(DMA, OUTSTANDING, draw(0, 7)));
      bench.write_register(PQVP_REG(COMMAND), job.command.word());
      bench.write_register(PQVP_REG(CTRL), PQVP_MASK(CTRL, START));
      ASSERT_EQ(bench.run_until_idle(), PQVP_MASK(STATUS, DONE)) << build.bus_width;
      ASSERT_TRUE(bench.memory == expected) << build.bus_width << " bits, job " << number;
    }
  }
}

}  // namespace
}  // namespace pqvp::test
