#pragma once

#include "models/interconnect/payload.hpp"
#include "models/kernel/agenda.hpp"
#include "models/kernel/fifo.hpp"

namespace pqvp {

/// The initiator's half of the TLM-2.0 base protocol, for one socket.
///
/// It keeps the request exclusion rule and turns every legal phase path into the same two calls.
/// All times are absolute and may lie ahead of the kernel's; they travel as annotations.
class InitiatorLink final : public sc_core::sc_module, private tlm::tlm_bw_transport_if<> {
 public:
  class Client {
   public:
    /// END_REQ, or what implies it.
    virtual void on_accepted(const Payload& /*payload*/, const sc_core::sc_time& /*at*/) {}
    /// BEGIN_RESP. The client calls `finish`, during this call or later.
    virtual void on_response(Payload& payload, const sc_core::sc_time& at) = 0;
    virtual void on_invalidate(std::uint64_t /*first*/, std::uint64_t /*last*/) {}

   protected:
    ~Client() = default;
  };

  InitiatorSocket socket{"socket"};

  InitiatorLink(const sc_core::sc_module_name& name, Client& client);

  /// BEGIN_REQ at `at`, or when the request before it has been accepted.
  void request(Payload& payload, const sc_core::sc_time& at);

  /// END_RESP at `at`. It takes the return path only to a TargetLink, since some targets ignore
  /// that.
  void finish(Payload& payload, const sc_core::sc_time& at);

 private:
  struct Timed {
    Payload* payload = nullptr;
    sc_core::sc_time at;
  };

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

  void start_of_simulation() override;

  void send_what_is_due();
  void send_request(const Timed& request);
  void accepted(const Payload& payload, const sc_core::sc_time& at);
  void wake();

  Client& client_;
  Fifo<Timed> requests_;
  const Payload* unaccepted_ = nullptr;
  sc_core::sc_time accepted_at_;
  Payload* responding_ = nullptr;
  Timed finished_;  ///< with no payload unless END_RESP is yet to be sent
  // The standard forbids a forward call from inside a backward one, so a task makes the calls.
  Task send_{Task::Of::bus, [this] { send_what_is_due(); }};
  bool active_ = false;
  bool heeds_return_path_ = false;  ///< the target
};

}  // namespace pqvp
