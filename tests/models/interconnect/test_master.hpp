#pragma once

#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "models/kernel/random.hpp"

namespace pqvp {

using Bytes = std::vector<std::uint8_t>;

/// One access, and what became of it.
struct Access {
  tlm::tlm_command command = tlm::TLM_READ_COMMAND;
  std::uint64_t address = 0;
  Bytes data;
  Bytes enables;
  /// BEGIN_REQ is at this time, or as soon after as the protocol allows.
  sc_core::sc_time start;
  /// From BEGIN_RESP to END_RESP.
  sc_core::sc_time hold;

  tlm::tlm_response_status status = tlm::TLM_INCOMPLETE_RESPONSE;
  sc_core::sc_time accepted;
  sc_core::sc_time responded;
};

inline Access read(std::uint64_t address, std::size_t bytes, const sc_core::sc_time& start = {}) {
  return {.address = address, .data = Bytes(bytes), .start = start};
}

inline Access write(std::uint64_t address, Bytes data, const sc_core::sc_time& start = {}) {
  return {.command = tlm::TLM_WRITE_COMMAND,
          .address = address,
          .data = std::move(data),
          .start = start};
}

/// An initiator that shares no code with the bus's links. It draws a legal phase path for each
/// access; all paths stand for the same times, so the draw must never change a result.
class TestMaster final : public sc_core::sc_module, public tlm::tlm_mm_interface {
 public:
  /// How END_RESP is given.
  enum class Path : std::uint8_t { completed, updated, called_early, called_on_time };

  tlm_utils::simple_initiator_socket<TestMaster> socket{"socket"};
  /// Sent in order by nb_transport once the simulation starts.
  std::deque<Access> accesses;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> invalidated;
  std::set<Path> paths_taken;
  int live_payloads = 0;

  TestMaster(const sc_core::sc_module_name& name, std::uint64_t seed);

  Access& queue(Access access) { return accesses.emplace_back(std::move(access)); }

  /// By b_transport. `responded` is then the annotated end.
  Access blocking(Access access);
  /// Gives the number of bytes moved.
  unsigned debug(Access& access);
  bool direct(std::uint64_t address, tlm::tlm_dmi& dmi);

 private:
  SC_HAS_PROCESS(TestMaster);

  struct Carrier : tlm::tlm_generic_payload {
    explicit Carrier(Access& carried);
    Access& access;
  };

  void send_requests();
  void end_responses();
  tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                              sc_core::sc_time& delay);
  void note_accepted(Carrier& carrier, const sc_core::sc_time& delay);
  void note_response(Carrier& carrier, const sc_core::sc_time& delay);
  void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) {
    invalidated.emplace_back(first, last);
  }
  void free(tlm::tlm_generic_payload* payload) override;

  Random random_;
  const Carrier* unaccepted_ = nullptr;
  sc_core::sc_event accepted_;
  tlm_utils::peq_with_get<Carrier> ending_{"ending"};
};

}  // namespace pqvp
