#include "rtl-bridge/protocols/ahb/transactor.hpp"

#include "rtl-bridge/protocols/ahb/monitor.hpp"

namespace pqvp::ahb {
namespace {

using enum Direction;
using Phase = AhbMonitor::Phase;

constexpr Signal haddr{"haddr", input};
constexpr Signal htrans{"htrans", input, Signal::required, 2};
constexpr Signal hwrite{"hwrite", input, Signal::required, 1};
constexpr Signal hwdata{"hwdata", input};
constexpr Signal hrdata{"hrdata", output};
constexpr Signal hsel{"hsel", input, Signal::optional, 1};
constexpr Signal hsize{"hsize", input, Signal::optional};
constexpr Signal hburst{"hburst", input, Signal::optional};
constexpr Signal hprot{"hprot", input, Signal::optional};
constexpr Signal hmastlock{"hmastlock", input, Signal::optional, 1};
constexpr Signal hwstrb{"hwstrb", input, Signal::optional};
constexpr Signal hready{"hready hreadyin hready_in", input, Signal::optional, 1};
constexpr Signal hreadyout{"hreadyout hready_out hready_resp hready", output, Signal::optional, 1};
constexpr Signal hresp{"hresp", output, Signal::optional};

constexpr unsigned non_sequential = 0b10;
constexpr unsigned privileged_data = 0b0011;

class Transactor final : public RegisterTransactor {
 public:
  Transactor(const PortFinder& ports, const SlavePort& slave)
      : RegisterTransactor(ports, {haddr, hwdata}, {haddr, hrdata}, slave.counts_words == true),
        hsel_(ports.bind(hsel)),
        htrans_(ports.bind(htrans)),
        hwrite_(ports.bind(hwrite)),
        hsize_(ports.bind(
            {hsize.names, input, writes().data_bits() > 32 ? Signal::required : hsize.need})),
        hwstrb_(ports.bind(hwstrb)),
        hready_(ports.bind(hready)),
        hreadyout_(ports.bind(hreadyout)),
        hresp_(ports.bind(hresp)),
        monitor_({ports.title("ahb"), "AHB", ports.rtl().waived()}),
        awaited_(ports.name_of(hreadyout)) {
    ports.bind(hprot).set(privileged_data);
    for (const Signal& zero : {hburst, hmastlock}) ports.bind(zero).set(0);
    hready_.set(1);
  }

  /// A transfer is of one, two or four aligned bytes.
  [[nodiscard]] bool reaches(const RegisterAccess& access) const override {
    const unsigned bytes = std::popcount(access.strobes);
    const unsigned first = std::countr_zero(access.strobes);
    return RegisterTransactor::reaches(access) && std::has_single_bit(bytes) &&
           first % bytes == 0 && unsigned{access.strobes} >> first == (1U << bytes) - 1;
  }

  void drive(Cycles cycle) override {
    const RegisterAccess* const access = access_in(cycle);
    const bool was_selected = hsel_.get() != 0 || !hsel_.present();
    const bool in_data_phase = access != nullptr && cycle > begins();
    phase_ = in_data_phase ? Phase::transfer : was_selected ? Phase::idle_transfer : Phase::nothing;
    hsel_.set(access != nullptr ? 1 : 0);
    htrans_.set(access != nullptr && !in_data_phase ? non_sequential : 0);
    follow();
    if (access == nullptr) return;
    hwrite_.set(access->write ? 1 : 0);
    hsize_.set(std::countr_zero(static_cast<unsigned>(std::popcount(access->strobes))));
    writes().address(access->offset + (hsize_.present() ? std::countr_zero(access->strobes) : 0));
    if (!in_data_phase || !access->write) return;
    writes().put(*access);
    writes().select(hwstrb_, *access);
  }

  bool follow() override {
    const unsigned level = phase_ != Phase::transfer || ready() ? 1 : 0;
    if (!hready_.present() || hready_.get() == level) return false;
    hready_.set(level);
    return true;
  }

  bool sample(Cycles cycle) override {
    monitor_.sample(cycle, phase_, ready(), hresp_.get() != 0);
    if (phase_ != Phase::transfer || !ready()) return false;
    take_data();
    end(hresp_.get() == 0);
    return true;
  }

 private:
  [[nodiscard]] bool ready() const { return !hreadyout_.present() || hreadyout_.get() != 0; }
  [[nodiscard]] std::string awaited(const RegisterAccess& /*access*/) const override {
    return awaited_;
  }

  Pin hsel_, htrans_, hwrite_, hsize_, hwstrb_, hready_, hreadyout_, hresp_;
  Phase phase_ = Phase::nothing;
  AhbMonitor monitor_;
  std::string awaited_;
};

Protocol protocol() {
  return {"ahb-lite",
          "an AHB-Lite slave",
          {haddr, htrans, hwrite, hwdata, hrdata, hsel, hsize, hburst, hprot, hmastlock, hwstrb,
           hready, hreadyout, hresp},
          {"htrans", "hwrite"},
          {AhbMonitor::two_cycle_error, AhbMonitor::idle_okay},
          make_transactor<Transactor>};
}

}  // namespace
}  // namespace pqvp::ahb

pqvp::Protocol pqvp::ahb_lite_protocol() { return ahb::protocol(); }
