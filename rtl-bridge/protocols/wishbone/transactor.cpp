#include "rtl-bridge/protocols/wishbone/transactor.hpp"

#include "rtl-bridge/protocols/wishbone/monitor.hpp"

namespace pqvp::wishbone {
namespace {

using enum Direction;

constexpr Signal stb{"stb", input, Signal::required, 1};
constexpr Signal we{"we", input, Signal::required, 1};
constexpr Signal adr{"adr addr", input};
constexpr Signal dat_i{"dat_i dat_w data_i wdata", input};
constexpr Signal dat_o{"dat_o dat_r data_o rdata", output};
constexpr Signal ack{"ack", output, Signal::required, 1};
constexpr Signal cyc{"cyc", input, Signal::optional, 1};
constexpr Signal sel{"sel", input, Signal::optional};
constexpr Signal cti{"cti", input, Signal::optional, 3};
constexpr Signal bte{"bte", input, Signal::optional, 2};
constexpr Signal err{"err", output, Signal::optional, 1};
constexpr Signal rty{"rty", output, Signal::optional, 1};
constexpr Signal stall{"stall", output, Signal::optional, 1};

/// Such a slave has a location for each address, however few bits that holds.
bool is_narrow(const PortFinder& ports) {
  const RtlPort* const data = ports.find(dat_i);
  return data != nullptr && data->width < 32;
}

class Transactor final : public RegisterTransactor {
 public:
  Transactor(const PortFinder& ports, const SlavePort& slave)
      : RegisterTransactor(ports, {adr, dat_i}, {adr, dat_o},
                           slave.counts_words.value_or(is_narrow(ports))),
        cyc_(ports.bind(cyc)),
        stb_(ports.bind(stb)),
        we_(ports.bind(we)),
        sel_(bind_strobes(ports, sel)),
        ack_(ports.bind(ack)),
        err_(ports.bind(err)),
        rty_(ports.bind(rty)),
        stall_(ports.bind(wishbone::stall)),
        pipelined_(stall_.present() || slave.protocol != "wishbone"),
        monitor_({ports.title("wishbone"), "Wishbone", ports.rtl().waived()}),
        awaited_(ports.name_of(ack)) {
    for (const Signal& classic : {cti, bte}) ports.bind(classic).set(0);
  }

  void drive(Cycles cycle) override {
    const RegisterAccess* const access = access_in(cycle);
    asking_ = access != nullptr && cycle >= next_try_;
    cyc_.set(asking_ ? 1 : 0);
    stb_.set(asking_ && !taken_ ? 1 : 0);
    if (!asking_) return;
    we_.set(access->write ? 1 : 0);
    writes().address(access->offset);
    writes().put(*access);
    writes().select(sel_, *access);
  }

  bool sample(Cycles cycle) override {
    const auto answers = static_cast<unsigned>(ack_.get() + err_.get() + rty_.get());
    monitor_.sample(cycle, asking_, answers);
    if (!asking_) return false;
    taken_ = answers == 0 && pipelined_ && (taken_ || stall_.get() == 0);
    if (answers == 0) return false;
    next_try_ = cycle + Cycles{2};
    if (ack_.get() + err_.get() == 0) return false;
    take_data();
    end(err_.get() == 0);
    return true;
  }

 private:
  [[nodiscard]] std::string awaited(const RegisterAccess& /*access*/) const override {
    return awaited_;
  }

  Pin cyc_, stb_, we_, sel_, ack_, err_, rty_, stall_;
  bool pipelined_;
  bool asking_ = false;
  bool taken_ = false;
  Cycles next_try_;  ///< STB is low for a cycle after each answer
  WishboneMonitor monitor_;
  std::string awaited_;
};

Protocol protocol(std::string_view name, std::vector<std::string_view> telltales) {
  return {name,
          "a Wishbone slave",
          {stb, we, adr, dat_i, dat_o, ack, cyc, sel, cti, bte, err, rty, stall},
          std::move(telltales),
          {WishboneMonitor::unasked_answer, WishboneMonitor::one_answer},
          make_transactor<Transactor>};
}

}  // namespace
}  // namespace pqvp::wishbone

pqvp::Protocol pqvp::wishbone_protocol() { return wishbone::protocol("wishbone", {"cyc"}); }

pqvp::Protocol pqvp::pipelined_wishbone_protocol() {
  return wishbone::protocol("wishbone-pipelined", {});
}
