#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <span>

#include "models/interconnect/bus_config.hpp"
#include "models/interconnect/loose_master.hpp"
#include "models/interconnect/target_link.hpp"
#include "models/memory/loose_timing.hpp"

namespace pqvp {

/// Pipelined RAM, zero at first. A plain one accepts every request at once, and answers `latency`
/// cycles later; the bus charges the beats. It honours byte enables, and refuses streaming.
///
/// A paced one has a MemoryTiming, and holds `queue` requests on each socket. All four-phase
/// accesses share that timing, and each LooseMaster has a copy to itself. Any other blocking
/// access, and DMI, take the least latency and leave it alone. Data moves in the order of the
/// requests.
class Memory final : public sc_core::sc_module, private TargetLink::Client {
 public:
  static constexpr const char* help = "RAM with a fixed latency, or a DRAM.";
  using Config = MemoryConfig;

  /// Either takes any command; bind both.
  TargetSocket read_socket{"read_socket"};
  TargetSocket write_socket{"write_socket"};

  /// The crossing is from the memory's clock.
  Memory(const sc_core::sc_module_name& name, const Config& config, const Crossing& crossing,
         std::uint32_t bus_bytes = BusConfig{}.bytes());

  /// A promise that no two LooseMasters are at work at once. They then share one copy of the
  /// timing, and each finds the rows as the one before it left them.
  void let_loose_masters_take_turns() { take_turns_ = true; }

  /// For native code that shares buffers with a DMA.
  [[nodiscard]] std::span<std::uint8_t> contents() const { return {bytes_.get(), config_.size}; }

  [[nodiscard]] bool is_paced() const { return paced_; }
  [[nodiscard]] MemoryTiming::Counts counts() const;
  /// Whether its loosely timed masters got the answers that they would have had at AT, as far as
  /// they and the four-phase masters go.
  [[nodiscard]] bool was_exact() const;
  /// Whether a master has waited for it: with four phases, or as a LooseMaster.
  [[nodiscard]] bool was_timed() const { return timed_; }

 private:
  /// One socket's part of the queue.
  struct Entrance {
    TargetLink link;
    Fifo<Cycles> places;         ///< from when each unused one is free
    Payload* waiting = nullptr;  ///< for a place
    Cycles arrival;
  };
  struct Held {
    Entrance* entrance;
    Payload* payload;
  };

  void on_request(TargetLink& link, Payload& payload, const sc_core::sc_time& at) override;
  void on_blocking(Payload& payload, sc_core::sc_time& delay) override;
  bool on_direct(Payload& payload, tlm::tlm_dmi& dmi) override;
  unsigned on_debug(Payload& payload) override;

  /// Whether it goes through the timing. One that has failed, or is empty, takes the least latency.
  [[nodiscard]] bool paces(const Payload& payload) const;
  [[nodiscard]] Transfer transfer_of(const Payload& payload) const;
  void admit(Entrance& entrance);
  void answer_what_is_settled();
  LooseTiming& timing_of(const LooseMaster& master);

  tlm::tlm_response_status access(Payload& payload);
  void copy(Payload& payload, unsigned bytes);

  struct Free {
    void operator()(std::uint8_t* bytes) const { std::free(bytes); }
  };

  Config config_;
  Crossing crossing_;
  Clock clock_;  ///< the bus's
  std::uint32_t bus_bytes_;
  bool paced_;
  std::unique_ptr<std::uint8_t, Free> bytes_;
  Entrance reads_{{"reads", *this}, Fifo<Cycles>(config_.queue)};
  Entrance writes_{{"writes", *this}, Fifo<Cycles>(config_.queue)};

  MemoryTiming timing_;
  Cycles least_latency_ = timing_.least_latency();
  std::map<std::uint64_t, Held> held_;  ///< by tag
  std::uint64_t admitted_ = 0;
  Task answer_{Task::Of::bus, [this] { answer_what_is_settled(); }};
  bool take_turns_ = false;
  bool timed_ = false;
  std::map<const LooseMaster*, LooseTiming> loose_;  ///< under null for masters that take turns
  std::map<const LooseMaster*, std::uint64_t> retractions_;
};

}  // namespace pqvp
