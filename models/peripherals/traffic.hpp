#pragma once

#include <cstdint>
#include <vector>

#include "models/interconnect/address_map.hpp"
#include "models/interconnect/initiator_link.hpp"
#include "models/interconnect/link_traffic.hpp"
#include "models/kernel/clock.hpp"
#include "models/kernel/fidelity.hpp"
#include "models/kernel/random.hpp"

namespace pqvp {

/// A background master that stands for the rest of a chip.
///
/// On each channel, bursts arrive as a seeded Poisson process whose rate takes `load` of the
/// channel's cycles. Arrivals do not depend on the bus: one that must wait is queued, never
/// dropped, so every fidelity of the other devices meets the same offered load.
class Traffic final : public sc_core::sc_module {
 public:
  static constexpr const char* help = "Seeded background master that loads both bus channels.";

  /// The bytes of memory that it needs for its own.
  static constexpr std::uint32_t scratch_bytes = burst_boundary_bytes;

  struct Config {
    double load = 0;
    std::uint32_t burst = 16;
    std::uint32_t outstanding = 256;  ///< give the same to `Interconnect::add_master`
    Fidelity fidelity = Fidelity::at;

    void declare(Parameters& p);
  };

  InitiatorSocket read_socket{"read_socket"};
  InitiatorSocket write_socket{"write_socket"};
  MasterTimes times;  ///< for the bus to add to

  /// It reads and overwrites `scratch_bytes` bytes from `scratch`, a multiple of that size.
  Traffic(const sc_core::sc_module_name& name, const Config& config, const Clock& bus_clock,
          std::uint32_t bus_bytes, std::uint64_t scratch, std::uint64_t seed);

  /// The bursts that have ended.
  [[nodiscard]] MasterTraffic traffic() const {
    return {{reads_.moved(), times.reads}, {writes_.moved(), times.writes}};
  }

 private:
  /// The bursts of one direction.
  class Source final : public sc_core::sc_module, private InitiatorLink::Client {
   public:
    Source(const sc_core::sc_module_name& name, Traffic& owner, tlm::tlm_command command,
           InitiatorSocket& socket, std::uint64_t seed);

    [[nodiscard]] const LinkTraffic& moved() const { return moved_; }

   private:
    SC_HAS_PROCESS(Source);

    void run_loosely();
    void fill_window();
    void issue(const sc_core::sc_time& earliest);
    void on_response(Payload& payload, const sc_core::sc_time& at) override;
    /// Fills in the next burst, and gives the cycle of its arrival.
    Cycles draw(Payload& payload);

    Traffic& owner_;
    tlm::tlm_command command_;
    Random random_;
    double arrival_ = 0;  ///< in cycles
    std::vector<std::uint8_t> data_;
    PayloadPool<Payload> pool_;
    InitiatorLink link_{"link", *this};
    LinkTraffic moved_;
  };

  Config config_;
  Clock clock_;
  std::uint32_t bus_bytes_;
  std::uint64_t scratch_;
  Source reads_;
  Source writes_;
};

}  // namespace pqvp
