#include "rtl-bridge/protocols/axi/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <deque>
#include <vector>

#include "rtl-bridge/protocols/axi/burst.hpp"

namespace pqvp {
namespace {

constexpr std::size_t max_lanes = 128;
constexpr std::uint64_t page_bytes = 4096;
constexpr std::uint64_t exclusive_okay = 1;

/// One bit for each byte of the data bus.
using Lanes = std::bitset<max_lanes>;

/// What is wrong, before the interface's name and the cycle are added.
struct Broken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn, gnu::cold, gnu::noinline]] void broken(fmt::format_string<Args...> format,
                                                   Args&&... args) {
  throw Broken(fmt::format(format, std::forward<Args>(args)...));
}

/// The lanes that a burst's next beat may use, on a bus of `bus_bytes`.
Lanes lanes_of(const AxiBurst& burst, std::uint64_t bus_bytes) {
  return ~Lanes{} >> (max_lanes - burst.next_bytes()) << (burst.next_address() & (bus_bytes - 1));
}

/// The handshake of one channel: what is offered must stay until it is taken.
class Channel {
 public:
  struct Field {
    std::string_view name;
    Pin pin;
  };

  Channel(std::string_view name, Pin valid, Pin ready, std::vector<Field> fields, Pin data = {})
      : name_(name), valid_(valid), ready_(ready), fields_(std::move(fields)), data_(data) {
    std::erase_if(fields_, [](const Field& field) { return !field.pin.present(); });
    held_.resize(fields_.size());
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] bool active() const { return waiting_ || valid_.get() != 0; }
  void reset() { waiting_ = false; }

  /// Follows an active cycle, and says whether the transfer happens in it. `used_lanes()` gives
  /// the bytes of data that mean something: the others may change freely.
  template <typename UsedLanes>
  bool transfers(const UsedLanes& used_lanes) {
    const bool taken = ready_.get() != 0;
    if (waiting_) {
      check_held();
    } else if (!taken) {
      hold(used_lanes());
    }
    waiting_ = !taken;
    return taken;
  }
  bool transfers() {
    return transfers([] { return Lanes{}; });
  }

  /// Whether this is the first cycle of an offer. Ask before `transfers`.
  [[nodiscard]] bool fresh() const { return !waiting_; }

 private:
  using Data = std::array<std::uint8_t, max_lanes>;

  [[nodiscard]] std::size_t data_bytes() const { return data_.width() / 8; }

  void hold(const Lanes& used_lanes) {
    for (std::size_t i = 0; i < fields_.size(); ++i) held_[i] = fields_[i].pin.get();
    data_.read(std::span(held_data_).first(data_bytes()));
    used_lanes_ = used_lanes;
  }

  void check_held() {
    if (valid_.get() == 0) broken("{0}valid fell before {0}ready rose", name_);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (const auto value = fields_[i].pin.get(); value != held_[i]) {
        broken("{0}{1} changed from {2:#x} to {3:#x} while {0}valid waited for {0}ready", name_,
               fields_[i].name, held_[i], value);
      }
    }
    data_.read(std::span(present_data_).first(data_bytes()));
    for (std::size_t lane = 0; lane < data_bytes(); ++lane) {
      if (present_data_[lane] != held_data_[lane] && used_lanes_[lane]) {
        broken("{0}data changed in byte {1} while {0}valid waited for {0}ready", name_, lane);
      }
    }
  }

  std::string_view name_;
  bool waiting_ = false;
  Pin valid_;
  Pin ready_;
  std::vector<Field> fields_;
  Pin data_;
  std::vector<std::uint64_t> held_;
  Data held_data_{};
  Data present_data_{};
  Lanes used_lanes_;
};

void check_burst(std::string_view channel, const AxiBurst& burst, std::uint64_t bus_bytes) {
  if (burst.beat_bytes > bus_bytes) {
    broken("{}size asks for {} bytes a beat on a bus of {}", channel, burst.beat_bytes, bus_bytes);
  }
  const std::uint64_t aligned = burst.address & ~(burst.beat_bytes - 1);
  switch (burst.type) {
    case BurstType::incr:
      if (aligned % page_bytes + burst.beats * burst.beat_bytes > page_bytes) {
        broken("{}addr {:#x} starts {} beats of {} bytes, which cross a 4 KiB boundary", channel,
               burst.address, burst.beats, burst.beat_bytes);
      }
      break;
    case BurstType::fixed:
      if (burst.beats > 16) {
        broken("{}len asks for {} beats, but a FIXED burst has at most 16", channel, burst.beats);
      }
      break;
    case BurstType::wrap:
      if (burst.beats < 2 || burst.beats > 16 || !std::has_single_bit(burst.beats)) {
        broken("{}len asks for {} beats, but a WRAP burst has 2, 4, 8 or 16", channel, burst.beats);
      }
      if (burst.address != aligned) {
        broken("{}addr {:#x} of a WRAP burst is not aligned to its beats of {} bytes", channel,
               burst.address, burst.beat_bytes);
      }
      break;
    case BurstType::reserved:
      broken("{}burst is 3, which is reserved", channel);
  }
}

void check_last(std::string_view signal, bool last, const AxiBurst& burst) {
  if (last != burst.at_last_beat()) {
    broken("{} is {} on beat {} of {} of the burst at {:#x}", signal, last ? "high" : "low",
           burst.beats_done + 1, burst.beats, burst.address);
  }
}

void check_response(std::string_view signal, Pin response, const AxiBurst& burst) {
  if (response.get() == exclusive_okay && !burst.exclusive) {
    broken("{} is EXOKAY, but the access at {:#x} is not exclusive", signal, burst.address);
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
  Rules(std::string name, AxiPins pins) : name_(std::move(name)), pins_(std::move(pins)) {}

  void sample(Cycles cycle) {
    try {
      // Responses come first, since one may not share the cycle of its request's handshake.
      if (r_.active()) sample_read_data();
      if (b_.active()) sample_write_response();
      if (ar_.active()) sample_address(ar_, read_request_, reads_);
      if (aw_.active()) sample_write_address();
      if (w_.active()) sample_write_data();
    } catch (const Broken& rule) {
      throw AxiViolation(
          fmt::format("{}: AXI violation in cycle {}: {}", name_, cycle.count(), rule.what()));
    }
  }

  void reset() {
    for (Channel* channel : {&aw_, &w_, &b_, &ar_, &r_}) channel->reset();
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

  void sample_address(Channel& channel, const AxiRequest& request,
                      std::vector<AxiBurst>& accepted) const {
    if (channel.fresh()) check_burst(channel.name(), request.burst(bus_bytes_), bus_bytes_);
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
    if (pins_.wlast.present()) check_last("wlast", beat.last, burst);
    if (const Lanes stray = beat.strobes & ~lanes_of(burst, bus_bytes_); stray.any()) {
      std::size_t lane = 0;
      while (!stray[lane]) ++lane;
      broken("wstrb enables byte {}, which beat {} of the burst at {:#x} does not address", lane,
             burst.beats_done + 1, burst.address);
    }
    if (++burst.beats_done == burst.beats) {
      written_.push_back(burst);
      writes_.erase(writes_.begin());
    }
  }

  void sample_write_response() {
    const bool taken = b_.transfers();
    const auto burst = answered(written_, pins_.bid);
    if (burst == written_.end()) {
      broken("bvalid is high before a write with ID {} has given its address and all its data",
             pins_.bid.get());
    }
    check_response("bresp", pins_.bresp, *burst);
    if (taken) written_.erase(burst);
  }

  void sample_read_data() {
    const auto burst = answered(reads_, pins_.rid);
    if (r_.fresh()) {
      if (burst == reads_.end()) {
        broken("rvalid is high before a read with ID {} has given its address", pins_.rid.get());
      }
      if (pins_.rlast.present()) check_last("rlast", pins_.rlast.get() != 0, *burst);
      check_response("rresp", pins_.rresp, *burst);
    }
    // A waiting beat keeps its ID or fails here, so `burst` is valid wherever it is used.
    if (!r_.transfers([&] { return lanes_of(*burst, bus_bytes_); })) return;
    if (++burst->beats_done == burst->beats) reads_.erase(burst);
  }

  std::string name_;
  AxiPins pins_;
  std::uint64_t bus_bytes_ = pins_.data_width() / 8;
  AxiRequest write_request_ = AxiRequest::writes(pins_);
  AxiRequest read_request_ = AxiRequest::reads(pins_);

  // clang-format off
  Channel aw_{"aw", pins_.awvalid, pins_.awready,
              {{"id", pins_.awid}, {"addr", pins_.awaddr}, {"len", pins_.awlen},
               {"size", pins_.awsize}, {"burst", pins_.awburst}, {"lock", pins_.awlock},
               {"cache", pins_.awcache}, {"prot", pins_.awprot}, {"qos", pins_.awqos},
               {"region", pins_.awregion}, {"user", pins_.awuser}}};
  Channel w_{"w", pins_.wvalid, pins_.wready,
             {{"strb", pins_.wstrb}, {"last", pins_.wlast}, {"user", pins_.wuser}}, pins_.wdata};
  Channel b_{"b", pins_.bvalid, pins_.bready,
             {{"id", pins_.bid}, {"resp", pins_.bresp}, {"user", pins_.buser}}};
  Channel ar_{"ar", pins_.arvalid, pins_.arready,
              {{"id", pins_.arid}, {"addr", pins_.araddr}, {"len", pins_.arlen},
               {"size", pins_.arsize}, {"burst", pins_.arburst}, {"lock", pins_.arlock},
               {"cache", pins_.arcache}, {"prot", pins_.arprot}, {"qos", pins_.arqos},
               {"region", pins_.arregion}, {"user", pins_.aruser}}};
  Channel r_{"r", pins_.rvalid, pins_.rready,
             {{"id", pins_.rid}, {"resp", pins_.rresp}, {"last", pins_.rlast},
              {"user", pins_.ruser}}, pins_.rdata};
  // clang-format on

  /// Oldest first: reads that await data, writes that await data, writes that await a response.
  std::vector<AxiBurst> reads_, writes_, written_;
  /// Write data that came before its address.
  std::deque<WriteBeat> early_beats_;
};

AxiMonitor::AxiMonitor(std::string name, const AxiPins& pins)
    : rules_(std::make_unique<Rules>(std::move(name), pins)) {}

AxiMonitor::~AxiMonitor() = default;

void AxiMonitor::sample(Cycles cycle) { rules_->sample(cycle); }

void AxiMonitor::reset() { rules_->reset(); }

}  // namespace pqvp
