#include "rtl-bridge/protocols/axi/pins.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "rtl-bridge/plugin/port_finder.hpp"

namespace pqvp {
namespace {

enum class Need { required, optional, optional_in_full };

struct Signal {
  std::string_view name;
  Pin AxiPins::* pin;
  Need need;
  /// In bits; 0 where the design chooses.
  unsigned width = 0;
};

using enum Need;

constexpr auto signals = std::to_array<Signal>({
    {"awvalid", &AxiPins::awvalid, required, 1},
    {"awready", &AxiPins::awready, required, 1},
    {"awaddr", &AxiPins::awaddr, required},
    {"awid", &AxiPins::awid, optional_in_full},
    {"awlen", &AxiPins::awlen, optional_in_full, 8},
    {"awsize", &AxiPins::awsize, optional_in_full, 3},
    {"awburst", &AxiPins::awburst, optional_in_full, 2},
    {"awlock", &AxiPins::awlock, optional_in_full, 1},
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
    {"arlock", &AxiPins::arlock, optional_in_full, 1},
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

void check_data_widths(const AxiPins& pins, const PortFinder& ports, AxiKind kind) {
  const unsigned width = (pins.wdata.present() ? pins.wdata : pins.rdata).width();
  const std::string data = pins.prefix + (pins.wdata.present() ? "wdata" : "rdata");
  if (kind == AxiKind::lite && width != 32 && width != 64) ports.refuse_width(data, "32 or 64");
  if (!std::has_single_bit(width) || width < 8 || width > 1024) {
    ports.refuse_width(data, "a power of two from 8 to 1024");
  }
  if (pins.rdata.present() && pins.rdata.width() != width) {
    ports.refuse_width(pins.prefix + "rdata", std::to_string(width));
  }
  if (pins.wstrb.present() && pins.wstrb.width() != width / 8) {
    ports.refuse_width(pins.prefix + "wstrb", std::to_string(width / 8));
  }
}

}  // namespace

AxiPins AxiPins::find(const RtlInstance& instance, std::string_view prefix, AxiKind kind) {
  const bool master = kind == AxiKind::full;
  const PortFinder ports(instance, master ? "an AXI4 master" : "an AXI4-Lite slave");
  AxiPins pins;
  pins.prefix = prefix;
  const auto name_of = [&](const Signal& signal) { return pins.prefix + std::string(signal.name); };
  const auto has_any = [&](bool reads) {
    return std::ranges::any_of(signals, [&](const Signal& signal) {
      return is_of_reads(signal.name) == reads && ports.has(name_of(signal));
    });
  };
  const bool reads = !master || has_any(true);
  const bool writes = !master || !reads || has_any(false);

  for (const Signal& signal : signals) {
    if (signal.need == optional_in_full && !master) continue;
    if (!(is_of_reads(signal.name) ? reads : writes)) continue;
    const auto direction = comes_from_master(signal.name) == master ? PortFinder::Direction::output
                                                                    : PortFinder::Direction::input;
    pins.*signal.pin = signal.need == required
                           ? ports.required(name_of(signal), direction, signal.width)
                           : ports.optional(name_of(signal), direction, signal.width);
  }
  check_data_widths(pins, ports, kind);
  pins.awaddr_lowest_bit = ports.lowest_bit(pins.prefix + "awaddr");
  pins.araddr_lowest_bit = ports.lowest_bit(pins.prefix + "araddr");
  return pins;
}

std::string AxiPins::name() const {
  if (prefix.empty()) return "axi";
  return prefix.ends_with('_') ? prefix.substr(0, prefix.size() - 1) : prefix;
}

}  // namespace pqvp
