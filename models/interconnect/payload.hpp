#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <tlm>
#include <vector>

#include "models/interconnect/beats.hpp"

namespace pqvp {

using Payload = tlm::tlm_generic_payload;
using InitiatorSocket = tlm::tlm_initiator_socket<>;
using TargetSocket = tlm::tlm_target_socket<>;

/// Sets every attribute of a plain read or write, so that a payload can be used again.
inline void prepare(Payload& payload, tlm::tlm_command command, std::uint64_t address,
                    std::span<std::uint8_t> data) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(data.data());
  payload.set_data_length(static_cast<unsigned>(data.size()));
  payload.set_streaming_width(static_cast<unsigned>(data.size()));
  payload.set_byte_enable_ptr(nullptr);
  payload.set_byte_enable_length(0);
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

/// A memory manager. A payload returns to it when its last reference is released.
template <std::derived_from<Payload> T>
class PayloadPool final : public tlm::tlm_mm_interface {
 public:
  /// The caller holds one reference.
  T& take() {
    if (free_.empty()) {
      all_.push_back(std::make_unique<T>());
      all_.back()->set_mm(this);
      free_.push_back(all_.back().get());
    }
    T& payload = *free_.back();
    free_.pop_back();
    payload.acquire();
    return payload;
  }

  void free(Payload* payload) override {
    payload->reset();
    free_.push_back(static_cast<T*>(payload));
  }

 private:
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> free_;
};

}  // namespace pqvp
