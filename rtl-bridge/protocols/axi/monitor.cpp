#include "rtl-bridge/protocols/axi/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <deque>
#include <vector>

#include "rtl-bridge/protocols/axi/burst.hpp"
#include "rtl-bridge/protocols/handshake.hpp"

namespace pqvp {
namespace {

constexpr std::size_t max_lanes = 128;
constexpr std::uint64_t page_bytes = 4096;
constexpr std::uint64_t exclusive_okay = 1;

/// One bit for each byte of the data bus.
using Lanes = std::bitset<max_lanes>;

constexpr std::string_view early_response = "early-response";
constexpr std::string_view page_boundary = "4k-boundary";
constexpr std::string_view fixed_length = "fixed-length";
constexpr std::string_view last_beat = "last-beat";
constexpr std::string_view stray_strobe = "stray-strobe";
constexpr std::string_view plain_exokay = "exokay";

/// The lanes that a burst's next beat may use, on a bus of `bus_bytes`.
Lanes lanes_of(const AxiBurst& burst, std::uint64_t bus_bytes) {
  return ~Lanes{} >> (max_lanes - burst.next_bytes()) << (burst.next_address() & (bus_bytes - 1));
}

void check_burst(const Referee& referee, std::string_view channel, const AxiBurst& burst,
                 std::uint64_t bus_bytes) {
  if (burst.beat_bytes > bus_bytes) {
    referee.broken(Referee::no_waiver, "{}size asks for {} bytes a beat on a bus of {}", channel,
                   burst.beat_bytes, bus_bytes);
  }
  const std::uint64_t aligned = burst.address & ~(burst.beat_bytes - 1);
  switch (burst.type) {
    case BurstType::incr:
      if (aligned % page_bytes + burst.beats * burst.beat_bytes > page_bytes) {
        referee.broken(page_boundary,
                       "{}addr {:#x} starts {} beats of {} bytes, which cross a 4 KiB boundary",
                       channel, burst.address, burst.beats, burst.beat_bytes);
      }
      break;
    case BurstType::fixed:
      if (burst.beats > 16) {
        referee.broken(fixed_length, "{}len asks for {} beats, but a FIXED burst has at most 16",
                       channel, burst.beats);
      }
      break;
    case BurstType::wrap:
      if (burst.beats < 2 || burst.beats > 16 || !std::has_single_bit(burst.beats)) {
        referee.broken(Referee::no_waiver,
                       "{}len asks for {} beats, but a WRAP burst has 2, 4, 8 or 16", channel,
                       burst.beats);
      }
      if (burst.address != aligned) {
        referee.broken(Referee::no_waiver,
                       "{}addr {:#x} of a WRAP burst is not aligned to its beats of {} bytes",
                       channel, burst.address, burst.beat_bytes);
      }
      break;
    case BurstType::reserved:
      referee.broken(Referee::no_waiver, "{}burst is 3, which is reserved", channel);
  }
}

void check_last(const Referee& referee, std::string_view signal, bool last, const AxiBurst& burst) {
  if (last != burst.at_last_beat()) {
    referee.broken(last_beat, "{} is {} on beat {} of {} of the burst at {:#x}", signal,
                   last ? "high" : "low", burst.beats_done + 1, burst.beats, burst.address);
  }
}

void check_response(const Referee& referee, std::string_view signal, Pin response,
                    const AxiBurst& burst) {
  if (response.get() == exclusive_okay && !burst.exclusive) {
    referee.broken(plain_exokay, "{} is EXOKAY, but the access at {:#x} is not exclusive", signal,
                   burst.address);
  }
}

/// The oldest burst that a response can belong to. A master that has no port for the response's
/// ID takes responses in order.
std::vector<AxiBurst>::iterator answered(std::vector<AxiBurst>& bursts, Pin id) {
  return id.present() ? std::ranges::find(bursts, id.get(), &AxiBurst::id) : bursts.begin();
}

}  // namespace

class AxiMonitor::Rules {
 public:
  Rules(std::string name, AxiPins pins, Waivers waived)
      : answers_at_once_(waived.has(early_response)),
        referee_(std::move(name), "AXI", std::move(waived)),
        pins_(std::move(pins)) {}

  void sample(Cycles cycle) {
    referee_.begin(cycle);
    // Responses come first, since one may not share the cycle of its request's handshake.
    if (!answers_at_once_) sample_responses();
    if (ar_.active()) sample_address(ar_, read_request_, reads_);
    if (aw_.active()) sample_write_address();
    if (w_.active()) sample_write_data();
    if (answers_at_once_) sample_responses();
  }

  void reset() {
    for (Handshake* channel : {&aw_, &w_, &b_, &ar_, &r_}) channel->reset();
    reads_.clear();
    writes_.clear();
    written_.clear();
    early_beats_.clear();
  }

 private:
  struct WriteBeat {
    Lanes strobes;
    bool last;
  };

  void sample_address(Handshake& channel, const AxiRequest& request,
                      std::vector<AxiBurst>& accepted) const {
    if (channel.fresh())
      check_burst(referee_, channel.name(), request.burst(bus_bytes_), bus_bytes_);
    if (channel.transfers()) accepted.push_back(request.burst(bus_bytes_));
  }

  void sample_write_address() {
    sample_address(aw_, write_request_, writes_);
    for (; !early_beats_.empty() && !writes_.empty(); early_beats_.pop_front()) {
      count_write_beat(early_beats_.front());
    }
  }

  void sample_write_data() {
    if (!w_.transfers([this] { return pins_.wstrb.present() ? strobes() : ~Lanes{}; })) return;
    const WriteBeat beat{strobes(), pins_.wlast.get() != 0};
    if (writes_.empty()) {
      early_beats_.push_back(beat);
    } else {
      count_write_beat(beat);
    }
  }

  [[nodiscard]] Lanes strobes() const {
    if (pins_.wstrb.width() <= 64) return pins_.wstrb.get();
    std::array<std::uint8_t, max_lanes / 8> bytes{};
    pins_.wstrb.read(bytes);
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(bytes);
    return Lanes{words[1]} << 64 | Lanes{words[0]};
  }

  void count_write_beat(const WriteBeat& beat) {
    AxiBurst& burst = writes_.front();
    if (pins_.wlast.present()) check_last(referee_, "wlast", beat.last, burst);
    if (const Lanes stray = beat.strobes & ~lanes_of(burst, bus_bytes_); stray.any()) {
      std::size_t lane = 0;
      while (!stray[lane]) ++lane;
      referee_.broken(stray_strobe,
                      "wstrb enables byte {}, which beat {} of the burst at {:#x} does not address",
                      lane, burst.beats_done + 1, burst.address);
    }
    if (++burst.beats_done == burst.beats) {
      written_.push_back(burst);
      writes_.erase(writes_.begin());
    }
  }

  void sample_responses() {
    if (r_.active()) sample_read_data();
    if (b_.active()) sample_write_response();
  }

  void sample_write_response() {
    const bool taken = b_.transfers();
    const auto burst = answered(written_, pins_.bid);
    if (burst == written_.end()) {
      return referee_.broken(
          early_response,
          "bvalid is high before a write with ID {} has given its address and all its data",
          pins_.bid.get());
    }
    check_response(referee_, "bresp", pins_.bresp, *burst);
    if (taken) written_.erase(burst);
  }

  void sample_read_data() {
    const auto burst = answered(reads_, pins_.rid);
    if (r_.fresh() && burst == reads_.end()) {
      referee_.broken(early_response,
                      "rvalid is high before a read with ID {} has given its address",
                      pins_.rid.get());
    } else if (r_.fresh()) {
      if (pins_.rlast.present()) check_last(referee_, "rlast", pins_.rlast.get() != 0, *burst);
      check_response(referee_, "rresp", pins_.rresp, *burst);
    }
    const bool known = burst != reads_.end();
    if (!r_.transfers([&] { return known ? lanes_of(*burst, bus_bytes_) : Lanes{}; })) return;
    if (known && ++burst->beats_done == burst->beats) reads_.erase(burst);
  }

  bool answers_at_once_;
  Referee referee_;
  AxiPins pins_;
  std::uint64_t bus_bytes_ = pins_.data_width() / 8;
  AxiRequest write_request_ = AxiRequest::writes(pins_);
  AxiRequest read_request_ = AxiRequest::reads(pins_);

  // clang-format off
  Handshake aw_{referee_, "aw", pins_.awvalid, pins_.awready,
              {{"id", pins_.awid}, {"addr", pins_.awaddr}, {"len", pins_.awlen},
               {"size", pins_.awsize}, {"burst", pins_.awburst}, {"lock", pins_.awlock},
               {"cache", pins_.awcache}, {"prot", pins_.awprot}, {"qos", pins_.awqos},
               {"region", pins_.awregion}, {"user", pins_.awuser}}};
  Handshake w_{referee_, "w", pins_.wvalid, pins_.wready,
             {{"strb", pins_.wstrb}, {"last", pins_.wlast}, {"user", pins_.wuser}}, pins_.wdata};
  Handshake b_{referee_, "b", pins_.bvalid, pins_.bready,
             {{"id", pins_.bid}, {"resp", pins_.bresp}, {"user", pins_.buser}}};
  Handshake ar_{referee_, "ar", pins_.arvalid, pins_.arready,
              {{"id", pins_.arid}, {"addr", pins_.araddr}, {"len", pins_.arlen},
               {"size", pins_.arsize}, {"burst", pins_.arburst}, {"lock", pins_.arlock},
               {"cache", pins_.arcache}, {"prot", pins_.arprot}, {"qos", pins_.arqos},
               {"region", pins_.arregion}, {"user", pins_.aruser}}};
  Handshake r_{referee_, "r", pins_.rvalid, pins_.rready,
             {{"id", pins_.rid}, {"resp", pins_.rresp}, {"last", pins_.rlast},
              {"user", pins_.ruser}}, pins_.rdata};
  // clang-format on

  /// Oldest first: reads that await data, writes that await data, writes that await a response.
  std::vector<AxiBurst> reads_, writes_, written_;
  /// Write data that came before its address.
  std::deque<WriteBeat> early_beats_;
};

AxiMonitor::AxiMonitor(std::string name, const AxiPins& pins, Waivers waived)
    : rules_(std::make_unique<Rules>(std::move(name), pins, std::move(waived))) {}

std::vector<std::string_view> AxiMonitor::rules() {
  return {Handshake::valid_held, Handshake::stable_payload,
          early_response,        page_boundary,
          fixed_length,          last_beat,
          stray_strobe,          plain_exokay};
}

AxiMonitor::~AxiMonitor() = default;

void AxiMonitor::sample(Cycles cycle) { rules_->sample(cycle); }

void AxiMonitor::reset() { rules_->reset(); }

}  // namespace pqvp
