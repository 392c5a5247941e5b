#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/bus/address_map.hpp"
#include "models/bus/channel.hpp"
#include "models/bus/initiator_link.hpp"
#include "models/bus/write_address.hpp"

namespace pqvp {

/// A shared, pipelined bus with a read channel and a write channel, for any number of masters.
///
/// Timing, in bus cycles. A phase at edge k is "valid in cycle k"; one between edges waits for the
/// next. Requests and responses each pass one register.
///
/// - A channel grants one request at a time, and is then taken for as many cycles as it has beats.
/// - A read valid in cycle r is accepted (END_REQ) and reaches its target in r + 1.
/// - A write valid in r passes its b beats from r on, and is accepted and reaches its target in the
///   cycle after the last: r + b. If it was announced, r is the announcement's cycle, and it holds
///   the channel until its BEGIN_REQ has come too.
/// - A response valid in v reaches the master (BEGIN_RESP) in v + 1. Each master gets its responses
///   in the order of its requests. Between masters priority counts, if it does for requests, and
///   then who has waited longest.
/// - A read response holds the channel for its beats, a write response for one cycle, and either
///   until the master's END_RESP if that is later. END_RESP marks the end of the last beat.
///
/// So an access of b beats to a target of latency L ends b + L + 2 cycles after it began on an idle
/// bus. `b_transport` always annotates that, and takes no part in arbitration. A DMI region's
/// latency is that of one beat. A target annotates its latency alone: the bus charges the beats.
///
/// An access that no single window holds, or that touches the injected error, ends with an address
/// error.
class Bus final : public sc_core::sc_module, private Channel::Router {
 public:
  /// What an access of one beat costs beyond its target's latency.
  static constexpr Cycles single_beat_overhead{3};

  struct MasterOptions {
    int priority = 0;               ///< the highest wins; equals take turns
    std::uint32_t outstanding = 0;  ///< in each direction; 0 for the bus's own `outstanding`
    MasterTrace trace{};
    MasterTimes* times = nullptr;  ///< gets those of its four-phase bursts
  };

  Bus(const sc_core::sc_module_name& name, const BusConfig& config, const Clock& clock);
  ~Bus() override;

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

 private:
  class MasterPort;
  class TargetPort;

  TargetPort& add_port(const Window& window, bool split);
  Channel& channel_of(const Payload& payload) { return payload.is_write() ? writes_ : reads_; }
  /// Finds the target, and makes the address relative to it. Null for an address error.
  InitiatorLink* route(Payload& payload);

  void forward(Payload& payload, Cycles cycle) override;
  void blocking(Payload& payload, sc_core::sc_time& delay, BurstTrace* trace);
  bool direct(Payload& payload, tlm::tlm_dmi& dmi);
  void leave_out_error(std::uint64_t address, tlm::tlm_dmi& dmi) const;
  unsigned debug(Payload& payload);
  void invalidate(const Window& window, std::uint64_t first, std::uint64_t last);

  BusConfig config_;
  Clock clock_;
  Channel reads_;
  Channel writes_;
  AddressMap map_;
  bool injected_error_ = false;
  std::vector<std::unique_ptr<MasterPort>> masters_;
  std::vector<std::unique_ptr<TargetPort>> targets_;
};

}  // namespace pqvp
