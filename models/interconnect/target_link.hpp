#pragma once

#include "models/interconnect/payload.hpp"
#include "models/kernel/agenda.hpp"
#include "models/kernel/fifo.hpp"

namespace pqvp {

/// The target's half of the TLM-2.0 base protocol, for one socket.
///
/// It keeps the response exclusion rule and turns every legal phase path into the same calls.
/// All times are absolute and may lie ahead of the kernel's; they travel as annotations.
class TargetLink final : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  class Client {
   public:
    /// BEGIN_REQ. The client calls `accept` and then `respond`, during this call or later.
    virtual void on_request(TargetLink& link, Payload& payload, const sc_core::sc_time& at) = 0;
    /// END_RESP.
    virtual void on_finished(Payload& /*payload*/, const sc_core::sc_time& /*at*/) {}

    virtual void on_blocking(Payload& payload, sc_core::sc_time& delay) = 0;
    virtual bool on_direct(Payload& payload, tlm::tlm_dmi& dmi) = 0;
    virtual unsigned on_debug(Payload& payload) = 0;

   protected:
    ~Client() = default;
  };

  TargetSocket socket{"socket"};

  TargetLink(const sc_core::sc_module_name& name, Client& client);

  /// END_REQ at `at`.
  void accept(Payload& payload, const sc_core::sc_time& at);

  /// BEGIN_RESP at `at`, or when the response before it has finished.
  void respond(Payload& payload, const sc_core::sc_time& at);

  /// Does `work`, and at once sends the phases that it asks for, which saves a task. The caller
  /// must not be inside a transport call.
  template <typename Work>
  void send_after(Work work) {
    active_ = true;
    work();
    send_what_is_due();
  }

 private:
  struct Timed {
    Payload* payload = nullptr;
    sc_core::sc_time at;
  };

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override {
    client_.on_blocking(payload, delay);
  }
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
    return client_.on_direct(payload, dmi);
  }
  unsigned transport_dbg(Payload& payload) override { return client_.on_debug(payload); }

  void send_what_is_due();
  void finished(Payload& payload, const sc_core::sc_time& at);
  void wake();

  Client& client_;
  Timed accepted_;  ///< with no payload unless END_REQ is yet to be sent
  Fifo<Timed> responses_;
  bool responding_ = false;
  sc_core::sc_time finished_at_;
  // The standard forbids a backward call from inside a forward one, so a task makes the calls.
  Task send_{Task::Of::bus, [this] { send_what_is_due(); }};
  bool active_ = false;
};

}  // namespace pqvp
