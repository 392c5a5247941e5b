// The CPU time of a bare four-phase transaction: an initiator and a target, each with a payload
// event queue, no interconnect and no data.

#include <tlm_utils/peq_with_cb_and_phase.h>

#include <memory>
#include <systemc>
#include <tlm>

#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time;
using Payload = tlm::tlm_generic_payload;

constexpr int batch = 1000;

class Pair final : public sc_core::sc_module,
                   tlm::tlm_fw_transport_if<>,
                   tlm::tlm_bw_transport_if<> {
 public:
  explicit Pair(const sc_core::sc_module_name& name) : sc_module(name) {
    initiator_.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
    target_.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
    initiator_.bind(target_);
  }

  void run_batch() {
    left_ = batch;
    forward(tlm::BEGIN_REQ);
    sc_core::sc_start();
  }

 private:
  void forward(tlm::tlm_phase phase) {
    sc_time delay = cycle_;
    initiator_->nb_transport_fw(payload_, phase, delay);
  }
  void backward(tlm::tlm_phase phase, sc_time delay) {
    target_->nb_transport_bw(payload_, phase, delay);
  }

  void at_target(Payload& /*payload*/, const tlm::tlm_phase& phase) {
    if (phase == tlm::BEGIN_REQ) {
      backward(tlm::END_REQ, cycle_);
      backward(tlm::BEGIN_RESP, cycle_ + cycle_);
    } else if (--left_ != 0) {
      forward(tlm::BEGIN_REQ);
    }
  }
  void at_initiator(Payload& /*payload*/, const tlm::tlm_phase& phase) {
    if (phase == tlm::BEGIN_RESP) forward(tlm::END_RESP);
  }

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_time& delay) override {
    target_queue_.notify(payload, phase, delay);
    return tlm::TLM_ACCEPTED;
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_time& delay) override {
    initiator_queue_.notify(payload, phase, delay);
    return tlm::TLM_ACCEPTED;
  }
  void b_transport(Payload& /*payload*/, sc_time& /*delay*/) override {}
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  tlm::tlm_initiator_socket<> initiator_{"initiator"};
  tlm::tlm_target_socket<> target_{"target"};
  tlm_utils::peq_with_cb_and_phase<Pair> initiator_queue_{this, &Pair::at_initiator};
  tlm_utils::peq_with_cb_and_phase<Pair> target_queue_{this, &Pair::at_target};
  sc_time cycle_{4, sc_core::SC_NS};
  Payload payload_;
  int left_ = 0;
};

}  // namespace

Subjects transaction_subjects() {
  return {{"bare", [pair = std::make_shared<Pair>("pair")] {
             return seconds_of([&] { pair->run_batch(); }) / batch;
           }}};
}

}  // namespace pqvp
