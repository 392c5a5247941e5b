#include "rtl-bridge/protocols/axi/pins.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace pqvp {
namespace {

enum class Need { required, optional, optional_in_full };

struct AxiSignal {
  std::string_view name;
  Pin AxiPins::* pin;
  Need need;
  /// In bits; 0 where the design chooses.
  unsigned width = 0;
};

using enum Need;

// AXI3 and the tools that follow it give a lock two bits.
constexpr auto axi_signals = std::to_array<AxiSignal>({
    {"awvalid", &AxiPins::awvalid, required, 1},
    {"awready", &AxiPins::awready, required, 1},
    {"awaddr", &AxiPins::awaddr, required},
    {"awid", &AxiPins::awid, optional_in_full},
    {"awlen", &AxiPins::awlen, optional_in_full, 8},
    {"awsize", &AxiPins::awsize, optional_in_full, 3},
    {"awburst", &AxiPins::awburst, optional_in_full, 2},
    {"awlock", &AxiPins::awlock, optional_in_full},
    {"awcache", &AxiPins::awcache, optional_in_full, 4},
    {"awprot", &AxiPins::awprot, optional, 3},
    {"awqos", &AxiPins::awqos, optional_in_full, 4},
    {"awregion", &AxiPins::awregion, optional_in_full, 4},
    {"awuser", &AxiPins::awuser, optional_in_full},
    {"wvalid", &AxiPins::wvalid, required, 1},
    {"wready", &AxiPins::wready, required, 1},
    {"wdata", &AxiPins::wdata, required},
    {"wstrb", &AxiPins::wstrb, optional},
    {"wlast", &AxiPins::wlast, optional_in_full, 1},
    {"wuser", &AxiPins::wuser, optional_in_full},
    {"bvalid", &AxiPins::bvalid, required, 1},
    {"bready", &AxiPins::bready, required, 1},
    {"bid", &AxiPins::bid, optional_in_full},
    {"bresp", &AxiPins::bresp, optional, 2},
    {"buser", &AxiPins::buser, optional_in_full},
    {"arvalid", &AxiPins::arvalid, required, 1},
    {"arready", &AxiPins::arready, required, 1},
    {"araddr", &AxiPins::araddr, required},
    {"arid", &AxiPins::arid, optional_in_full},
    {"arlen", &AxiPins::arlen, optional_in_full, 8},
    {"arsize", &AxiPins::arsize, optional_in_full, 3},
    {"arburst", &AxiPins::arburst, optional_in_full, 2},
    {"arlock", &AxiPins::arlock, optional_in_full},
    {"arcache", &AxiPins::arcache, optional_in_full, 4},
    {"arprot", &AxiPins::arprot, optional, 3},
    {"arqos", &AxiPins::arqos, optional_in_full, 4},
    {"arregion", &AxiPins::arregion, optional_in_full, 4},
    {"aruser", &AxiPins::aruser, optional_in_full},
    {"rvalid", &AxiPins::rvalid, required, 1},
    {"rready", &AxiPins::rready, required, 1},
    {"rdata", &AxiPins::rdata, required},
    {"rid", &AxiPins::rid, optional_in_full},
    {"rresp", &AxiPins::rresp, optional, 2},
    {"rlast", &AxiPins::rlast, optional_in_full, 1},
    {"ruser", &AxiPins::ruser, optional_in_full},
});

bool is_of_reads(std::string_view signal) {
  return signal.starts_with("ar") || signal.starts_with('r');
}

bool comes_from_master(std::string_view signal) {
  const bool response = signal.starts_with('r') || signal.starts_with('b');
  return response == signal.ends_with("ready");
}

Signal signal_of(const AxiSignal& signal, AxiKind kind) {
  const bool is_output = comes_from_master(signal.name) == (kind == AxiKind::master);
  return {signal.name, is_output ? Direction::output : Direction::input,
          signal.need == required ? Signal::required : Signal::optional, signal.width};
}

bool belongs(const AxiSignal& signal, AxiKind kind) {
  return signal.need != optional_in_full || kind != AxiKind::lite;
}

void check_data_widths(const AxiPins& pins, const PortFinder& ports, AxiKind kind) {
  const auto refuse = [&](std::string_view name, const std::string& needed) {
    ports.refuse_width(signal_of({name}, kind), needed);
  };
  const unsigned width = (pins.wdata.present() ? pins.wdata : pins.rdata).width();
  const char* const data = pins.wdata.present() ? "wdata" : "rdata";
  const unsigned least = kind == AxiKind::master ? 8 : 32;
  if (kind == AxiKind::lite && width != 32 && width != 64) refuse(data, "32 or 64");
  if (!std::has_single_bit(width) || width < least || width > 1024) {
    refuse(data, "a power of two from " + std::to_string(least) + " to 1024");
  }
  if (pins.rdata.present() && pins.rdata.width() != width) refuse("rdata", std::to_string(width));
  if (pins.wstrb.present() && pins.wstrb.width() != width / 8) {
    refuse("wstrb", std::to_string(width / 8));
  }
}

}  // namespace

std::vector<Signal> AxiPins::signals(AxiKind kind) {
  std::vector<Signal> all;
  for (const AxiSignal& signal : axi_signals) {
    if (belongs(signal, kind)) all.push_back(signal_of(signal, kind));
  }
  return all;
}

AxiPins AxiPins::find(const PortFinder& ports, AxiKind kind) {
  AxiPins pins;
  pins.prefix = ports.prefix();
  pins.name = ports.title("axi");
  const auto has_any = [&](bool reads) {
    return std::ranges::any_of(axi_signals, [&](const AxiSignal& signal) {
      return is_of_reads(signal.name) == reads && ports.find(signal_of(signal, kind)) != nullptr;
    });
  };
  const bool reads = kind != AxiKind::master || has_any(true);
  const bool writes = kind != AxiKind::master || !reads || has_any(false);
  for (const AxiSignal& signal : axi_signals) {
    if (!belongs(signal, kind) || !(is_of_reads(signal.name) ? reads : writes)) continue;
    pins.*signal.pin = ports.bind(signal_of(signal, kind));
  }
  check_data_widths(pins, ports, kind);
  if (writes) pins.awaddr_lowest_bit = ports.find(signal_of({"awaddr"}, kind))->lowest_bit;
  if (reads) pins.araddr_lowest_bit = ports.find(signal_of({"araddr"}, kind))->lowest_bit;
  return pins;
}

}  // namespace pqvp
