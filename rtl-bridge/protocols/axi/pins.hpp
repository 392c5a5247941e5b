#pragma once

#include <string>
#include <string_view>

#include "rtl-bridge/plugin/instance.hpp"
#include "rtl-bridge/plugin/pin.hpp"

namespace pqvp {

/// What the RTL is: an AXI4-Lite slave, or an AXI4 master.
enum class AxiKind { lite, full };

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

  /// Finds the ports named `prefix` + signal, as a PortFinder does: the prefix of m_axi_rdata_i is
  /// "m_axi_". Handshakes, addresses and data must exist, except that a master may lack all of its
  /// read or all of its write channels. Any other signal may be absent, and those that AXI4-Lite
  /// lacks are absent for it. Throws an InputError for a port that is missing or does not fit.
  static AxiPins find(const RtlInstance& instance, std::string_view prefix, AxiKind kind);

  /// In bits.
  [[nodiscard]] unsigned data_width() const { return std::max(wdata.width(), rdata.width()); }
  /// Of the interface, for messages.
  [[nodiscard]] std::string name() const;
};

}  // namespace pqvp
