#include "rtl-bridge/protocols/apb/transactor.hpp"

#include "rtl-bridge/protocols/apb/monitor.hpp"

namespace pqvp::apb {
namespace {

using enum Direction;

constexpr Signal psel{"psel", input, Signal::required, 1};
constexpr Signal penable{"penable", input, Signal::required, 1};
constexpr Signal pwrite{"pwrite", input, Signal::required, 1};
constexpr Signal paddr{"paddr", input};
constexpr Signal pwdata{"pwdata", input};
constexpr Signal prdata{"prdata", output};
constexpr Signal pstrb{"pstrb pwstrb", input, Signal::optional};
constexpr Signal pprot{"pprot", input, Signal::optional, 3};
constexpr Signal pready{"pready", output, Signal::optional, 1};
constexpr Signal pslverr{"pslverr", output, Signal::optional, 1};

class Transactor final : public RegisterTransactor {
 public:
  Transactor(const PortFinder& ports, const SlavePort& slave)
      : RegisterTransactor(ports, {paddr, pwdata}, {paddr, prdata}, slave.counts_words == true),
        pins_{ports.bind(psel), ports.bind(penable), ports.bind(pwrite), ports.bind(paddr),
              ports.bind(pready)},
        pstrb_(bind_strobes(ports, pstrb)),
        pslverr_(ports.bind(pslverr)),
        monitor_({ports.title("apb"), "APB", ports.rtl().waived()}, pins_),
        awaited_(ports.name_of(pready)) {
    ports.bind(pprot).set(privileged);
  }

  void drive(Cycles cycle) override {
    const RegisterAccess* const access = access_in(cycle);
    pins_.psel.set(access != nullptr ? 1 : 0);
    pins_.penable.set(access != nullptr && cycle > begins() ? 1 : 0);
    if (access == nullptr) return;
    pins_.pwrite.set(access->write ? 1 : 0);
    writes().address(access->offset);
    writes().put(*access);
    writes().select(pstrb_, access->write ? *access : RegisterAccess{});
  }

  bool sample(Cycles cycle) override {
    monitor_.sample(cycle);
    if (pins_.penable.get() == 0 || (pins_.pready.present() && pins_.pready.get() == 0)) {
      return false;
    }
    take_data();
    end(pslverr_.get() == 0);
    return true;
  }

 private:
  [[nodiscard]] std::string awaited(const RegisterAccess& /*access*/) const override {
    return awaited_;
  }

  ApbMonitor::Pins pins_;
  Pin pstrb_, pslverr_;
  ApbMonitor monitor_;
  std::string awaited_;
};

Protocol protocol() {
  return {"apb",
          "an APB slave",
          {psel, penable, pwrite, paddr, pwdata, prdata, pstrb, pprot, pready, pslverr},
          {"psel", "penable"},
          {},
          make_transactor<Transactor>};
}

}  // namespace
}  // namespace pqvp::apb

pqvp::Protocol pqvp::apb_protocol() { return apb::protocol(); }
