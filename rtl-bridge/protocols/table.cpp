#include "rtl-bridge/protocols/table.hpp"

#include <algorithm>
#include <set>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/protocols/ahb/transactor.hpp"
#include "rtl-bridge/protocols/apb/transactor.hpp"
#include "rtl-bridge/protocols/axi/transactor.hpp"
#include "rtl-bridge/protocols/sram/transactor.hpp"
#include "rtl-bridge/protocols/stream/port.hpp"
#include "rtl-bridge/protocols/wishbone/transactor.hpp"

namespace pqvp {

const std::vector<Protocol>& protocols() {
  static const std::vector<Protocol> table{axi4_lite_protocol(), axi4_protocol(),
                                           apb_protocol(),       ahb_lite_protocol(),
                                           wishbone_protocol(),  pipelined_wishbone_protocol(),
                                           sram_protocol()};
  return table;
}

std::vector<std::string_view> waivable_rules() {
  std::set rules{Waivers::undriven,   Waivers::implicit,     Waivers::parameter_size,
                 Waivers::open_clock, Waivers::foreign_port, Waivers::strobes,
                 Waivers::unbound,    StreamMonitor::surplus};
  for (const Protocol& each : protocols()) rules.insert(each.rules.begin(), each.rules.end());
  return {rules.begin(), rules.end()};
}

std::unique_ptr<RegisterTransactor> bind_slave(const RtlInstance& rtl, const SlavePort& slave) {
  const auto protocol = std::ranges::find(protocols(), slave.protocol, &Protocol::name);
  if (protocol == protocols().end()) throw InputError("", "there is no protocol " + slave.protocol);
  try {
    return protocol->make({rtl, std::string(protocol->title), slave.prefix, slave.ports}, slave);
  } catch (const InputError&) {
    // A missing port says less than one that shows which protocol is meant.
    const PortFinder ports(rtl, "", slave.prefix, slave.ports);
    const auto is_there = [&](const Signal& signal) {
      return signal.need == Signal::required && ports.find(signal) != nullptr;
    };
    if (std::ranges::none_of(protocol->signals, is_there)) refuse_foreign_ports(rtl, slave);
    throw;
  }
}

void refuse_foreign_ports(const RtlInstance& rtl, const SlavePort& slave) {
  if (rtl.waived().has(Waivers::foreign_port)) return;
  const PortFinder ports(rtl, "", slave.prefix);
  for (const Protocol& other : protocols()) {
    for (const std::string_view telltale : other.telltales) {
      const RtlPort* const port = ports.find({telltale, Direction::input});
      if (port == nullptr || port->direction != Direction::input ||
          port->use != RtlPort::Use::none || other.name == slave.protocol) {
        continue;
      }
      throw InputError(
          "",
          fmt::format("{0}{1} of {2} belongs to {3}, but slave.protocol is {4}, so it would stay "
                      "0: write `protocol: {5}`, or give it a value as in `tie: {{{1}: 0}}`{6}",
                      rtl.place_of(port->name), port->name, rtl.top(), other.title, slave.protocol,
                      other.name, rtl.waived().advice(Waivers::foreign_port)));
    }
  }
}

}  // namespace pqvp
