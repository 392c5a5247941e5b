#include "models/interconnect/target_link.hpp"

#include <algorithm>
#include <utility>

namespace pqvp {

using sc_core::sc_time;

TargetLink::TargetLink(const sc_core::sc_module_name& name, Client& client)
    : sc_module(name), client_(client) {
  socket.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
}

void TargetLink::accept(Payload& payload, const sc_time& at) {
  accepted_ = {&payload, at};
  wake();
}

void TargetLink::respond(Payload& payload, const sc_time& at) {
  responses_.push_back({&payload, at});
  wake();
}

inline void TargetLink::wake() {
  if (!active_ && (accepted_.payload != nullptr || (!responding_ && !responses_.empty())))
    send_.soon();
}

void TargetLink::finished(Payload& payload, const sc_time& at) {
  responding_ = false;
  finished_at_ = at;
  client_.on_finished(payload, at);
  payload.release();
}

void TargetLink::send_what_is_due() {
  active_ = true;
  const sc_time& now = kernel_time();
  while (true) {
    if (Payload* const accepted = std::exchange(accepted_.payload, nullptr)) {
      tlm::tlm_phase phase = tlm::END_REQ;
      sc_time delay = accepted_.at - now;
      socket->nb_transport_bw(*accepted, phase, delay);
    } else if (!responding_ && !responses_.empty()) {
      const auto [payload, at] = responses_.front();
      responses_.pop_front();
      tlm::tlm_phase phase = tlm::BEGIN_RESP;
      sc_time delay = std::max({at, finished_at_, Agenda::now()}) - now;
      responding_ = true;
      const auto status = socket->nb_transport_bw(*payload, phase, delay);
      if (status == tlm::TLM_COMPLETED || (status == tlm::TLM_UPDATED && phase == tlm::END_RESP)) {
        finished(*payload, now + delay);
      }
    } else {
      break;
    }
  }
  active_ = false;
}

tlm::tlm_sync_enum TargetLink::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_time& delay) {
  const sc_time& now = kernel_time();
  auto status = tlm::TLM_ACCEPTED;
  if (phase == tlm::BEGIN_REQ) {
    payload.acquire();
    const bool was_active = std::exchange(active_, true);
    client_.on_request(*this, payload, now + delay);
    active_ = was_active;
    // If the client knows the end already, it takes the return path.
    if (std::exchange(accepted_.payload, nullptr) != nullptr) {
      delay = accepted_.at - now;
      phase = tlm::END_REQ;
      status = tlm::TLM_UPDATED;
    }
  } else if (phase == tlm::END_RESP) {
    finished(payload, now + delay);
    status = tlm::TLM_COMPLETED;
  }
  wake();
  return status;
}

}  // namespace pqvp
