#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rtl-bridge/protocols/register_transactor.hpp"

namespace pqvp {

/// A design's port for its registers, as the manifest describes it.
struct SlavePort {
  std::string protocol = "axi4-lite";
  std::string prefix;
  std::map<std::string, std::string> ports;  ///< whole names, by signal
  std::optional<bool> counts_words;          ///< if not, its address counts bytes
  std::optional<unsigned> latency;           ///< from a read's request to its data, in cycles
};

/// A pin protocol for registers.
struct Protocol {
  std::string_view name;
  std::string_view title;  ///< such as "an APB slave"
  std::vector<Signal> signals;
  /// The inputs whose names tell that a port is of this protocol.
  std::vector<std::string_view> telltales;
  /// Those of its monitor that can be waived.
  std::vector<std::string_view> rules;
  std::unique_ptr<RegisterTransactor> (*make)(const PortFinder&, const SlavePort&);
};

template <typename Transactor>
std::unique_ptr<RegisterTransactor> make_transactor(const PortFinder& ports,
                                                    const SlavePort& slave) {
  return std::make_unique<Transactor>(ports, slave);
}

const std::vector<Protocol>& protocols();
/// Those of all monitors, and pqvp's for the compiler.
std::vector<std::string_view> waivable_rules();

/// Throws an InputError if the ports do not fit.
std::unique_ptr<RegisterTransactor> bind_slave(const RtlInstance& rtl, const SlavePort& slave);
/// Throws one for an input that nothing has taken, and that is another protocol's.
void refuse_foreign_ports(const RtlInstance& rtl, const SlavePort& slave);

}  // namespace pqvp
