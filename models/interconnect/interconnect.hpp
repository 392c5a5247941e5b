#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/interconnect/address_map.hpp"
#include "models/interconnect/channel.hpp"
#include "models/interconnect/initiator_link.hpp"
#include "models/interconnect/transfer.hpp"
#include "models/interconnect/write_address.hpp"

namespace pqvp {

/// What one target has served.
struct TargetLoad {
  std::string name;
  std::int64_t read_beats = 0;
  std::int64_t write_beats = 0;
  std::set<std::string> masters;  ///< their devices
};

/// Joins any number of masters to targets, by a shared bus or a crossbar. A master or a target
/// alone has the same timing on both.
///
/// Four-phase timing, in bus cycles. A phase at edge k is "valid in cycle k"; one between edges
/// waits for the next.
///
/// - A channel grants one request at a time, and is then taken for as many cycles as it has beats,
///   or until the target accepts it if that is later. So is the master's own way to the channels.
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
/// `b_transport` always annotates the time of idle_path.hpp, and takes no part in arbitration. A
/// DMI region's latency is that of one beat. A target annotates its latency alone: the interconnect
/// charges the beats. An access that no single window holds, or that touches the injected error,
/// ends with an address error.
class Interconnect final : public sc_core::sc_module, private Channel::Router {
 public:
  struct MasterOptions {
    int priority = 0;               ///< the highest wins; equals take turns
    std::uint32_t outstanding = 0;  ///< in each direction; 0 for the bus's own `outstanding`
    MasterTrace trace{};
    MasterTimes* times = nullptr;  ///< gets those of its four-phase bursts
    std::string device;            ///< whose traffic it is; empty if that does not count
    bool is_snooped = false;
    /// Its bursts in flight change nothing that another master sees, but for the time on the bus.
    bool is_aloof = false;
  };

  Interconnect(const sc_core::sc_module_name& name, BusConfig config, const Clock& clock);
  ~Interconnect() override;

  /// Gives the socket to bind an initiator to. It may carry reads, writes or both.
  TargetSocket& add_master(const std::string& name, const MasterOptions& options);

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

  void report_to(Snooper& snooper) { snooper_ = &snooper; }
  /// Shows whose four-phase bursts each target serves.
  void trace_targets(Timeline& timeline) { timeline_ = &timeline; }

  [[nodiscard]] const BusConfig& config() const { return config_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// Whether an access has touched the bytes of `error_at`.
  [[nodiscard]] bool has_injected_error() const { return injected_error_; }
  /// Whether only aloof masters have bursts under way, and none of those can fail.
  [[nodiscard]] bool reaches_nobody() const;
  /// Of the targets that have served a device, up to now.
  [[nodiscard]] std::vector<TargetLoad> loads() const;

 private:
  class MasterPort;
  class TargetPort;

  [[nodiscard]] std::size_t target_at(std::uint64_t address) const override {
    return map_.find(address, 1);
  }
  void forward(std::size_t master, Payload& payload, Cycles cycle) override;
  void carried(std::size_t master, std::size_t target, bool write, Cycles from, Cycles to) override;

  void answered(std::size_t master, std::size_t target, const Payload& payload, Cycles beats,
                Cycles end) override;

  Channel& channel_of(const Payload& payload) { return payload.is_write() ? writes_ : reads_; }
  TargetPort& add_port(const Window& window, bool split);
  /// Tells the snooper. It counts the beats too, unless the burst has yet to be `answered`.
  void note(std::size_t master, const Transfer& transfer, std::optional<Cycles> arrival);
  /// Finds the target, and makes the address relative to it. Null for an address error.
  InitiatorLink* route(std::size_t master, Payload& payload, std::optional<Cycles> arrival);
  void blocking(std::size_t master, Payload& payload, sc_core::sc_time& delay);
  bool direct(Payload& payload, tlm::tlm_dmi& dmi);
  void leave_out_error(std::uint64_t address, tlm::tlm_dmi& dmi) const;
  unsigned debug(Payload& payload);
  void invalidate(const Window& window, std::uint64_t first, std::uint64_t last);

  BusConfig config_;
  Clock clock_;
  AddressMap map_;
  Channel reads_;
  Channel writes_;
  bool injected_error_ = false;
  Snooper* snooper_ = nullptr;
  Timeline* timeline_ = nullptr;
  std::vector<std::unique_ptr<MasterPort>> masters_;
  std::vector<std::unique_ptr<TargetPort>> targets_;
};

}  // namespace pqvp
