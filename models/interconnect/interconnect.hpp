#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/interconnect/address_map.hpp"
#include "models/interconnect/burst_times.hpp"
#include "models/interconnect/burst_trace.hpp"
#include "models/interconnect/bus_config.hpp"
#include "models/interconnect/initiator_link.hpp"
#include "models/interconnect/target_link.hpp"
#include "models/interconnect/write_address.hpp"

namespace pqvp {

/// Joins any number of masters to targets. A topology derives from it, and decides only how
/// four-phase bursts take turns.
///
/// `b_transport` always annotates the time of idle_path.hpp, and takes no part in arbitration. A
/// DMI region's latency is that of one beat. A target annotates its latency alone: the interconnect
/// charges the beats. An access that no single window holds, or that touches the injected error,
/// ends with an address error.
class Interconnect : public sc_core::sc_module {
 public:
  struct MasterOptions {
    int priority = 0;               ///< the highest wins; equals take turns
    std::uint32_t outstanding = 0;  ///< in each direction; 0 for the bus's own `outstanding`
    MasterTrace trace{};
    MasterTimes* times = nullptr;  ///< gets those of its four-phase bursts
  };

  ~Interconnect() override;

  /// Gives the socket to bind an initiator to. It may carry reads, writes or both.
  TargetSocket& add_master(const std::string& name, MasterOptions options);

  /// Of the master to which `add_master` gave this socket.
  WriteAddress& write_address(const TargetSocket& socket);

  /// Gives the socket to bind a target to, which sees addresses relative to the window's base.
  /// Throws an InputError if the window overlaps another.
  InitiatorSocket& add_target(const Window& window);

  struct TargetSockets {
    InitiatorSocket& read;
    InitiatorSocket& write;
  };
  /// The same for a target with a socket for each direction, whose write responses therefore never
  /// wait behind read data.
  TargetSockets add_split_target(const Window& window);

  [[nodiscard]] const BusConfig& config() const { return config_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// Whether an access has touched the bytes of `error_at`.
  [[nodiscard]] bool has_injected_error() const { return injected_error_; }

 protected:
  Interconnect(const sc_core::sc_module_name& name, BusConfig config, const Clock& clock);

  /// Sends a granted request to its target. Leads to a call of `ready`, during this one or later.
  void forward(Payload& payload, Cycles cycle);

 private:
  class MasterPort;
  class TargetPort;

  /// Masters are numbered in the order of these calls, and get their responses through `link`.
  virtual void admit(TargetLink& link, const MasterOptions& options) = 0;
  /// A write whose payload follows; see write_address.hpp.
  virtual void announce(std::size_t master, const sc_core::sc_time& at, std::uint32_t beats) = 0;
  virtual void request(std::size_t master, Payload& payload, const sc_core::sc_time& at) = 0;
  /// The target's response is valid from `cycle`. Returns the beats of that response.
  virtual Cycles ready(const Payload& payload, Cycles cycle) = 0;
  /// The master has taken the whole response.
  virtual void finished(std::size_t master, const Payload& payload, const sc_core::sc_time& at) = 0;

  TargetPort& add_port(const Window& window, bool split);
  /// Finds the target, and makes the address relative to it. Null for an address error.
  InitiatorLink* route(Payload& payload);
  void blocking(Payload& payload, sc_core::sc_time& delay, BurstTrace* trace);
  bool direct(Payload& payload, tlm::tlm_dmi& dmi);
  void leave_out_error(std::uint64_t address, tlm::tlm_dmi& dmi) const;
  unsigned debug(Payload& payload);
  void invalidate(const Window& window, std::uint64_t first, std::uint64_t last);

  BusConfig config_;
  Clock clock_;
  AddressMap map_;
  bool injected_error_ = false;
  std::vector<std::unique_ptr<MasterPort>> masters_;
  std::vector<std::unique_ptr<TargetPort>> targets_;
};

}  // namespace pqvp
