#pragma once

#include <string>
#include <vector>

#include "rtl-bridge/plugin/port_finder.hpp"

namespace pqvp {

/// What the RTL is: an AXI4-Lite slave, an AXI4 slave or an AXI4 master.
enum class AxiKind { lite, slave, master };

/// The signals of one AXI4 or AXI4-Lite interface, master or slave.
struct AxiPins {
  Pin awvalid, awready, awaddr, awid, awlen, awsize, awburst;
  Pin awlock, awcache, awprot, awqos, awregion, awuser;
  Pin wvalid, wready, wdata, wstrb, wlast, wuser;
  Pin bvalid, bready, bid, bresp, buser;
  Pin arvalid, arready, araddr, arid, arlen, arsize, arburst;
  Pin arlock, arcache, arprot, arqos, arregion, aruser;
  Pin rvalid, rready, rdata, rid, rresp, rlast, ruser;
  /// An address port may leave out its low bits, as `awaddr[11:2]` does.
  unsigned awaddr_lowest_bit = 0;
  unsigned araddr_lowest_bit = 0;
  std::string prefix;
  std::string name;  ///< of the interface, for messages

  static std::vector<Signal> signals(AxiKind kind);
  /// Handshakes, addresses and data must exist, except that a master may lack all of its read or
  /// all of its write channels. Any other signal may be absent, and those that AXI4-Lite lacks are
  /// absent for it. Throws an InputError for a port that is missing or does not fit.
  static AxiPins find(const PortFinder& ports, AxiKind kind);

  /// In bits.
  [[nodiscard]] unsigned data_width() const { return std::max(wdata.width(), rdata.width()); }
};

}  // namespace pqvp
