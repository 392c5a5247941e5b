#include "rtl-bridge/protocols/sram/transactor.hpp"

#include "rtl-bridge/protocols/sram/monitor.hpp"

namespace pqvp::sram {
namespace {

using enum Direction;

constexpr Signal select{"select cs sel en ce req", input, Signal::required, 1};
constexpr Signal write_enable{"write_enable we", input};
constexpr Signal address{"address addr", input};
constexpr Signal write_data{"write_data wdata din", input};
constexpr Signal read_data{"read_data rdata dout", output};
constexpr Signal strobes{"strobes be wstrb", input, Signal::optional};
// Many blocks have outputs of these names that say how a job stands.
constexpr Signal ready{"ready", output, Signal::if_named, 1};
constexpr Signal error{"error", output, Signal::if_named, 1};

class Transactor final : public RegisterTransactor {
 public:
  Transactor(const PortFinder& ports, const SlavePort& slave)
      : RegisterTransactor(ports, {address, write_data}, {address, read_data},
                           slave.counts_words.value_or(true)),
        select_(ports.bind(select)),
        write_enable_(ports.bind(write_enable)),
        // A block RAM's write enable has a bit for each byte.
        strobes_(bind_strobes(ports, write_enable_.width() > 1 ? write_enable : strobes)),
        ready_(ports.bind(ready)),
        error_(ports.bind(error)),
        latency_(slave.latency.value_or(0)),
        awaited_(ports.name_of(ready)) {
    if (slave.latency || ready_.present()) return;
    monitor_.emplace(Referee(ports.title("sram"), "port", {}), ports.bind(read_data));
  }

  void drive(Cycles cycle) override {
    const RegisterAccess* const access = access_in(cycle);
    selected_ = access != nullptr && due_ == Cycles::never();
    reading_ = selected_ && !access->write;
    if (reading_ && monitor_) monitor_->before_read();
    select_.set(selected_ ? 1 : 0);
    write_enable_.set(selected_ && !reading_ ? 1 : 0);
    writes().select(strobes_, selected_ && !reading_ ? *access : RegisterAccess{});
    if (!selected_) return;
    writes().address(access->offset);
    if (access->write) writes().put(*access);
  }

  bool sample(Cycles cycle) override {
    if (reading_ && monitor_) monitor_->in_read(cycle);
    if (!reading_ && monitor_) selected_ ? monitor_->on_write() : monitor_->between(cycle);
    if (selected_ && (!ready_.present() || ready_.get() != 0)) {
      due_ = cycle + Cycles{reading_ ? latency_ : 0};
      ok_ = error_.get() == 0;
    }
    if (cycle != due_) return false;
    due_ = Cycles::never();
    take_data();
    end(ok_);
    return true;
  }

  void after_response() override {
    if (reading_ && monitor_) monitor_->after_read();
  }

 private:
  [[nodiscard]] std::string awaited(const RegisterAccess& /*access*/) const override {
    return awaited_;
  }

  Pin select_, write_enable_, strobes_, ready_, error_;
  unsigned latency_;
  bool selected_ = false;
  bool reading_ = false;
  bool ok_ = true;
  Cycles due_ = Cycles::never();
  std::optional<SramMonitor> monitor_;
  std::string awaited_;
};

Protocol protocol() {
  return {"sram",
          "an sram port",
          {select, write_enable, address, write_data, read_data, strobes, ready, error},
          {},
          {},
          make_transactor<Transactor>};
}

}  // namespace
}  // namespace pqvp::sram

pqvp::Protocol pqvp::sram_protocol() { return sram::protocol(); }
