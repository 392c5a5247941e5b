#include "rtl-bridge/protocols/axi/transactor.hpp"

#include "rtl-bridge/protocols/axi/burst.hpp"
#include "rtl-bridge/protocols/axi/monitor.hpp"

namespace pqvp::axi {
namespace {

using enum Direction;

template <AxiKind Kind>
class Transactor final : public RegisterTransactor {
 public:
  Transactor(const PortFinder& ports, const SlavePort& slave)
      : Transactor(ports, slave, AxiPins::find(ports, Kind)) {}

  void drive(Cycles cycle) override {
    const RegisterAccess* const access = access_in(cycle);
    if (access == nullptr && !offering_) return;
    offering_ = access != nullptr;
    const bool write = offering_ && access->write;
    pins_.arvalid.set(offering_ && !write && !address_taken_ ? 1 : 0);
    pins_.awvalid.set(write && !address_taken_ ? 1 : 0);
    pins_.wvalid.set(write && !data_taken_ ? 1 : 0);
    if (offering_) port_of(*access).address(access->offset);
    if (!write) return;
    writes().put(*access);
    writes().select(pins_.wstrb, *access);
  }

  bool sample(Cycles cycle) override {
    monitor_.sample(cycle);
    const RegisterAccess* const access = access_in(cycle);
    if (access == nullptr) return false;
    const bool write = access->write;
    if ((write ? pins_.awready : pins_.arready).get() != 0) address_taken_ = true;
    if (!write || pins_.wready.get() != 0) data_taken_ = true;
    if ((write ? pins_.bvalid : pins_.rvalid).get() != 0) {
      take_data();
      ok_ = (write ? pins_.bresp : pins_.rresp).get() == 0;
    }
    // With a waiver, the response may have come first.
    if (!ok_ || !address_taken_ || !data_taken_) return false;
    end(*std::exchange(ok_, std::nullopt));
    address_taken_ = false;
    data_taken_ = false;
    return true;
  }

 private:
  Transactor(const PortFinder& ports, const SlavePort& slave, AxiPins pins)
      : RegisterTransactor(ports, {{"awaddr", input}, {"wdata", input}},
                           {{"araddr", input}, {"rdata", output}}, slave.counts_words == true),
        pins_(std::move(pins)),
        monitor_(pins_.name, pins_, ports.rtl().waived()),
        ports_(ports) {
    if (!pins_.awsize.present())
      pins_.wstrb = bind_strobes(ports, {"wstrb", input, Signal::optional});
    for (const Pin& high : {pins_.bready, pins_.rready, pins_.wlast}) high.set(1);
    for (const Pin& prot : {pins_.awprot, pins_.arprot}) prot.set(privileged);
    for (const Pin& size : {pins_.awsize, pins_.arsize}) size.set(2);
    for (const Pin& type : {pins_.awburst, pins_.arburst}) {
      type.set(static_cast<unsigned>(BurstType::incr));
    }
  }

  [[nodiscard]] std::string awaited(const RegisterAccess& access) const override {
    const auto name = [&](const char* signal) { return ports_.name_of({signal, output}); };
    if (!access.write) return name(address_taken_ ? "rvalid" : "arready");
    if (address_taken_) return name(data_taken_ ? "bvalid" : "wready");
    return name("awready") + (data_taken_ ? "" : " or " + name("wready"));
  }

  AxiPins pins_;
  AxiMonitor monitor_;
  PortFinder ports_;
  bool offering_ = false;
  bool address_taken_ = false;
  bool data_taken_ = false;
  std::optional<bool> ok_;  ///< once the response has come
};

}  // namespace
}  // namespace pqvp::axi

pqvp::Protocol pqvp::axi4_lite_protocol() {
  return {"axi4-lite",
          "an AXI4-Lite slave",
          AxiPins::signals(AxiKind::lite),
          {"awvalid", "arvalid"},
          AxiMonitor::rules(),
          make_transactor<axi::Transactor<AxiKind::lite>>};
}

pqvp::Protocol pqvp::axi4_protocol() {
  return {"axi4",
          "an AXI4 slave",
          AxiPins::signals(AxiKind::slave),
          {"awsize", "arsize", "awlen", "arlen", "awburst", "arburst", "wlast"},
          AxiMonitor::rules(),
          make_transactor<axi::Transactor<AxiKind::slave>>};
}
