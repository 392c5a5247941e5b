#pragma once

#include <deque>
#include <vector>

#include "models/accelerators/shell/dma_sockets.hpp"
#include "models/accelerators/shell/engine.hpp"
#include "models/accelerators/shell/job_schedule.hpp"
#include "models/accelerators/shell/timing_memo.hpp"
#include "models/interconnect/burst_trace.hpp"
#include "models/interconnect/loose_port.hpp"

namespace pqvp {

/// Runs a whole job inside the call that starts it, with no event. It answers each burst from the
/// latency and bandwidth of an idle bus, so it overlaps what the hardware overlaps and sees no
/// contention. The job's output is in memory long before its done.
class LtEngine final : public Engine {
 public:
  /// `bus_outstanding` is the bus's own limit on this master's bursts in flight. The bus does not
  /// see when its bursts would pass, so it tells `trace` itself.
  LtEngine(Core& core, const ShellConfig& shell, const DmaSockets& sockets,
           std::uint32_t bus_outstanding, Listener listener, MasterTrace trace);

  void start(const JobRequest& request) override;
  void abort(Cycles cycle) override;

 private:
  /// A burst that the DMA has decided on.
  struct Issued {
    std::size_t stream;
    const Burst* burst;
    Cycles valid;  ///< the bus's cycle in which its request is, with a write's first beat
  };

  /// One channel of a bus with no other master. All its cycles but `device_free` are the bus's.
  struct IdleChannel {
    IdleChannel(const char* name, InitiatorSocket& socket, LooseMaster& master,
                const DmaSockets& sockets, std::uint32_t outstanding);

    void forget();
    /// The first cycle in which the bus would take another request.
    [[nodiscard]] Cycles free() const { return std::max(requests_free, slots[slot]); }
    /// The cycle in which the oldest waiting burst would leave for its target; `never` with none.
    [[nodiscard]] Cycles departure() const;
    /// The device's cycle for a response of `beats` beats that could be on the bus in `ready`.
    Cycles respond(const Crossing& crossing, Cycles ready, Cycles beats);
    /// Adds the burst that has just had its response. `latency` is as a LoosePort gives it.
    void count(BurstTimes& times, Cycles valid, Cycles beats, Cycles latency) const;

    LoosePort port;
    Cycles requests_free;
    Cycles responses_free;
    Cycles device_free;
    std::vector<Cycles> slots;  ///< a ring: from when each place for a burst in flight is free
    std::size_t slot = 0;
    std::deque<Issued> waiting;  ///< until no burst of the other channel can get there first
  };

  /// A job whose buffers all lie in DMI regions, the output apart from the inputs.
  struct DirectJob {
    TimingMemo::Key key;
    JobSchedule::InPlace inputs{};
    std::uint8_t* output = nullptr;
  };

  /// Whether the job is one. If so, it is now in `direct_`.
  bool is_direct(const JobRequest& request, const JobGates& gates);
  /// Does that job, if it takes the steps of `earlier`.
  bool repeat(const TimingMemo::Entry& earlier);
  void tell_of_streams(const JobRequest& request) const;
  JobOutcome run();
  void issue(JobSchedule::Decision decision);
  /// Serves the waiting burst that reaches its target first, unless `next` could lead to an
  /// earlier.
  bool serve_before(JobSchedule::Decision next);
  void read(const Issued& issued);
  void write(const Issued& issued);

  JobSchedule schedule_;
  JobProgress before_;  ///< the last job
  DmaSockets sockets_;
  Listener listener_;
  LooseMaster master_;
  MasterTrace trace_;
  /// The bus's cycle from which it would see another request.
  Cycles read_accepted_;
  IdleChannel reads_;
  IdleChannel writes_;
  std::array<LinkTraffic, stream_count> job_traffic_;
  MasterTimes job_times_;
  DirectJob direct_;
  TimingMemo memo_;
};

}  // namespace pqvp
