#include "models/interconnect/initiator_link.hpp"

#include <algorithm>
#include <utility>

#include "models/interconnect/target_link.hpp"

namespace pqvp {

using sc_core::sc_time;

InitiatorLink::InitiatorLink(const sc_core::sc_module_name& name, Client& client)
    : sc_module(name), client_(client) {
  socket.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

void InitiatorLink::start_of_simulation() {
  heeds_return_path_ = dynamic_cast<TargetLink*>(socket.operator->()) != nullptr;
}

void InitiatorLink::request(Payload& payload, const sc_time& at) {
  payload.acquire();
  requests_.push_back({&payload, at});
  wake();
}

void InitiatorLink::finish(Payload& payload, const sc_time& at) {
  if (&payload != responding_) {  // the target completed it early, and wants no END_RESP
    payload.release();
    return;
  }
  finished_ = {&payload, at};
  wake();
}

inline void InitiatorLink::wake() {
  if (!active_ && (finished_.payload != nullptr || (unaccepted_ == nullptr && !requests_.empty())))
    send_.soon();
}

void InitiatorLink::accepted(const Payload& payload, const sc_time& at) {
  if (&payload != unaccepted_) return;
  unaccepted_ = nullptr;
  accepted_at_ = at;
  client_.on_accepted(payload, at);
}

void InitiatorLink::send_what_is_due() {
  active_ = true;
  while (true) {
    if (Payload* const payload = std::exchange(finished_.payload, nullptr)) {
      tlm::tlm_phase phase = tlm::END_RESP;
      sc_time delay = finished_.at - kernel_time();
      responding_ = nullptr;
      socket->nb_transport_fw(*payload, phase, delay);
      payload->release();
    } else if (unaccepted_ == nullptr && !requests_.empty()) {
      const Timed next = requests_.front();
      requests_.pop_front();
      send_request(next);
    } else {
      break;
    }
  }
  active_ = false;
}

void InitiatorLink::send_request(const Timed& request) {
  Payload& payload = *request.payload;
  const sc_time& now = kernel_time();
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_time delay = std::max({request.at, accepted_at_, Agenda::now()}) - now;
  unaccepted_ = &payload;
  const auto status = socket->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;

  const bool completed = status == tlm::TLM_COMPLETED;
  if (completed || phase == tlm::END_REQ || phase == tlm::BEGIN_RESP)
    accepted(payload, now + delay);
  if (completed || phase == tlm::BEGIN_RESP) {
    if (!completed) responding_ = &payload;
    client_.on_response(payload, now + delay);
  }
}

tlm::tlm_sync_enum InitiatorLink::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                  sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  const sc_time at = kernel_time() + delay;
  accepted(payload, at);
  auto status = tlm::TLM_ACCEPTED;
  if (phase == tlm::BEGIN_RESP) {
    responding_ = &payload;
    const bool was_active = std::exchange(active_, true);
    client_.on_response(payload, at);
    active_ = was_active;
    if (heeds_return_path_ && finished_.payload == &payload) {
      finished_.payload = responding_ = nullptr;
      delay = finished_.at - kernel_time();
      payload.release();
      status = tlm::TLM_COMPLETED;
    }
  }
  wake();
  return status;
}

void InitiatorLink::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  client_.on_invalidate(first, last);
}

}  // namespace pqvp
