#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <span>

#include "models/interconnect/bus_config.hpp"
#include "models/interconnect/loose_master.hpp"
#include "models/interconnect/target_link.hpp"
#include "models/kernel/clock.hpp"
#include "models/kernel/parameters.hpp"
#include "models/memory/banks.hpp"

namespace pqvp {

/// Pipelined RAM, zero at first. It accepts every request at once, and answers `latency` cycles
/// later; the bus charges the beats. It honours byte enables, and refuses streaming.
///
/// With banks, their time comes on top, and each socket answers in the order of its requests. All
/// four-phase accesses share the banks. Each LooseMaster has a copy of them to itself. Any other
/// blocking access, and DMI, take the time of a row hit and leave the rows alone.
class Memory final : public sc_core::sc_module, private TargetLink::Client {
 public:
  static constexpr const char* help = "RAM as wide as the bus, with a fixed latency or with banks.";

  struct Config {
    std::uint64_t size = 4U << 20U;
    std::uint32_t latency = 2;
    bool dmi = true;
    BankConfig rows;

    void declare(Parameters& p);
  };

  /// Either takes any command; bind both.
  TargetSocket read_socket{"read_socket"};
  TargetSocket write_socket{"write_socket"};

  Memory(const sc_core::sc_module_name& name, const Config& config, const Clock& clock,
         std::uint32_t bus_bytes = BusConfig{}.bytes());

  /// A promise that no two LooseMasters are at work at once. They then share one copy of the
  /// banks, and each finds the rows as the one before it left them.
  void let_loose_masters_take_turns() { take_turns_ = true; }

  /// For native code that shares buffers with a DMA.
  [[nodiscard]] std::span<std::uint8_t> contents() const { return {bytes_.get(), config_.size}; }

  [[nodiscard]] BankCounts bank_counts() const;
  /// Whether both four-phase and loosely timed masters used the banks, each blind to the other.
  [[nodiscard]] bool banks_were_split() const;
  /// Whether a master has waited for it: with four phases, or as a LooseMaster.
  [[nodiscard]] bool was_timed() const { return timed_; }

 private:
  SC_HAS_PROCESS(Memory);

  struct Waiting {
    TargetLink* link;
    Payload* payload;
  };

  void on_request(TargetLink& link, Payload& payload, const sc_core::sc_time& at) override;
  void on_blocking(Payload& payload, sc_core::sc_time& delay) override;
  bool on_direct(Payload& payload, tlm::tlm_dmi& dmi) override;
  unsigned on_debug(Payload& payload) override;

  [[nodiscard]] bool has_banks() const { return config_.rows.banks != 0; }
  /// Of an access that finds its row open and its bank free.
  [[nodiscard]] Cycles least_latency() const;
  /// Gives the cycle of the response.
  Cycles serve(Banks& banks, const Payload& payload, Cycles arrival) const;
  void serve_what_has_arrived();
  Banks& banks_of(const LooseMaster& master);

  tlm::tlm_response_status access(Payload& payload);
  void copy(Payload& payload, unsigned bytes);

  struct Free {
    void operator()(std::uint8_t* bytes) const { std::free(bytes); }
  };

  Config config_;
  Clock clock_;
  std::uint32_t bus_bytes_;
  std::unique_ptr<std::uint8_t, Free> bytes_;
  TargetLink reads_{"reads", *this};
  TargetLink writes_{"writes", *this};

  Banks banks_;
  std::multimap<std::pair<Cycles, bool>, Waiting> waiting_;  ///< by arrival, and then reads first
  sc_core::sc_event arrived_;
  bool take_turns_ = false;
  bool timed_ = false;
  std::map<const LooseMaster*, Banks> own_banks_;  ///< under null for masters that take turns
  std::map<const LooseMaster*, std::uint64_t> retractions_;
};

}  // namespace pqvp
