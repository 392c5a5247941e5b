#include "models/kernel/protocol_checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "models/kernel/agenda.hpp"
#include "models/kernel/failure.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time;
using tlm::tlm_generic_payload;
using tlm::tlm_phase;
using tlm::tlm_sync_enum;

enum class Side { initiator, target };

Side other(Side side) { return side == Side::initiator ? Side::target : Side::initiator; }

bool ignorable(const tlm_phase& phase) { return phase > tlm::END_RESP; }

std::span<const unsigned char> byte_enables(const tlm_generic_payload& payload) {
  if (payload.get_byte_enable_ptr() == nullptr) return {};
  return {payload.get_byte_enable_ptr(), payload.get_byte_enable_length()};
}

std::span<const unsigned char> write_data(const tlm_generic_payload& payload) {
  if (!payload.is_write()) return {};
  return {payload.get_data_ptr(), payload.get_data_length()};
}

/// What is wrong with a payload that starts a transaction, or nothing.
std::string_view flaw(const tlm_generic_payload& payload) {
  if (payload.get_command() != tlm::TLM_IGNORE_COMMAND) {
    if (payload.get_data_ptr() == nullptr) return "the data pointer is null";
    if (payload.get_data_length() == 0) return "the data length is 0";
    if (payload.get_streaming_width() == 0) return "the streaming width is 0";
  }
  if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
    return "the byte enable length is 0";
  }
  const auto defined = [](auto byte) {
    return byte == TLM_BYTE_ENABLED || byte == TLM_BYTE_DISABLED;
  };
  if (!std::ranges::all_of(byte_enables(payload), defined)) {
    return "a byte enable is neither 0x00 nor 0xff";
  }
  if (payload.is_dmi_allowed()) return "the DMI hint is already set";
  if (payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE) {
    return "the response status is already set";
  }
  return {};
}

/// The attributes that nobody may change in flight. The address is not one: interconnects map it.
class Attributes {
 public:
  explicit Attributes(const tlm_generic_payload& payload)
      : command_(payload.get_command()),
        data_pointer_(payload.get_data_ptr()),
        length_(payload.get_data_length()),
        streaming_width_(payload.get_streaming_width()),
        enable_pointer_(payload.get_byte_enable_ptr()),
        enables_(byte_enables(payload).begin(), byte_enables(payload).end()),
        write_data_(write_data(payload).begin(), write_data(payload).end()) {}

  /// The first that differs in `payload`, or nothing.
  [[nodiscard]] std::string_view changed_in(const tlm_generic_payload& payload) const {
    if (payload.get_command() != command_) return "command";
    if (payload.get_data_ptr() != data_pointer_) return "data pointer";
    if (payload.get_data_length() != length_) return "data length";
    if (payload.get_streaming_width() != streaming_width_) return "streaming width";
    if (payload.get_byte_enable_ptr() != enable_pointer_) return "byte enable pointer";
    if (!std::ranges::equal(byte_enables(payload), enables_)) return "byte enables";
    if (!std::ranges::equal(write_data(payload), write_data_)) return "write data";
    return {};
  }

 private:
  tlm::tlm_command command_;
  const unsigned char* data_pointer_;
  unsigned length_;
  unsigned streaming_width_;
  const unsigned char* enable_pointer_;
  std::vector<unsigned char> enables_;
  std::vector<unsigned char> write_data_;
};

}  // namespace

class ProtocolChecker::Rules {
 public:
  explicit Rules(std::string link) : link_(std::move(link)) {}

  [[nodiscard]] std::size_t in_flight() const { return open_.size(); }
  [[nodiscard]] std::uint64_t completed() const { return completed_; }

  template <typename Call>
  void blocking(const Payload& payload, const sc_time& delay, const Call& call) {
    if (sc_core::sc_is_running() &&
        sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_METHOD_PROC_) {
      broken("blocking", "b_transport was called from a method process");
    }
    if (payload.has_mm()) check_reference(payload);
    Transaction& transaction = open(payload, tlm::UNINITIALIZED_PHASE);
    advance_time(transaction, delay);
    call();
    advance_time(transaction, delay);
    check_unchanged(transaction, payload);
    check_status(payload);
    close(&payload);
  }

  /// `call` passes `phase` and `delay` on, so they hold the callee's answer after it.
  template <typename Call>
  tlm_sync_enum non_blocking(Side caller, const Payload& payload, const tlm_phase& phase,
                             const sc_time& delay, const Call& call) {
    if (inside_call_from_ == other(caller)) {
      broken("nested call", caller == Side::target
                                ? "nb_transport_bw was called from inside nb_transport_fw"
                                : "nb_transport_fw was called from inside nb_transport_bw");
    }
    if (!payload.has_mm()) broken("memory management", "the payload has no memory manager");
    check_reference(payload);
    send(caller, payload, phase, delay);
    if (phase != tlm::BEGIN_REQ) check_unchanged(find(&payload, phase), payload);
    if (phase == tlm::END_RESP) close(&payload);

    const tlm_phase sent = phase;
    const auto sent_ticks = delay.value();
    const auto delta = sc_core::sc_delta_count();
    const auto outer = std::exchange(inside_call_from_, caller);
    const tlm_sync_enum answer = call();
    inside_call_from_ = outer;
    if (sc_core::sc_delta_count() != delta) broken("blocking", "nb_transport called wait()");

    if (answer == tlm::TLM_ACCEPTED && (phase != sent || delay.value() != sent_ticks)) {
      broken("return value", "TLM_ACCEPTED came back with a changed phase or delay");
    }
    if (answer == tlm::TLM_UPDATED) updated(other(caller), payload, phase, delay);
    if (answer == tlm::TLM_COMPLETED) cut_short(payload, sent, delay);
    return answer;
  }

 private:
  struct Transaction {
    /// The last phase of the base protocol; UNINITIALIZED_PHASE in b_transport.
    tlm_phase phase;
    Attributes attributes;
    /// The latest time that a call or a return has stood for.
    sc_time time;
  };

  [[noreturn]] void broken(std::string_view rule, std::string_view what) const {
    fail(Failure::protocol_violation, fmt::format("{}: TLM-2.0 {} rule broken at {}: {}", link_,
                                                  rule, Agenda::now().to_string(), what));
  }

  Transaction& open(const Payload& payload, const tlm_phase& phase) {
    if (open_.contains(&payload)) broken("phase order", "a payload in flight was sent again");
    if (const auto what = flaw(payload); !what.empty()) broken("initial attributes", what);
    return open_.emplace(&payload, Transaction{phase, Attributes(payload), {}}).first->second;
  }

  /// Does not look at the payload, which may have gone back to its pool by now.
  void close(const Payload* payload) {
    if (request_ == payload) request_ = nullptr;
    if (response_ == payload) response_ = nullptr;
    open_.erase(payload);
    ++completed_;
  }

  Transaction& find(const Payload* payload, const tlm_phase& phase) {
    const auto found = open_.find(payload);
    if (found == open_.end() || found->second.phase == tlm::UNINITIALIZED_PHASE) {
      broken("phase order", fmt::format("{} came outside a transaction", phase.get_name()));
    }
    return found->second;
  }

  /// A phase has been sent, by a call or by a return.
  void send(Side sender, const Payload& payload, const tlm_phase& phase, const sc_time& delay) {
    check_direction(sender, phase);
    if (phase == tlm::BEGIN_REQ) {
      advance_time(open(payload, phase), delay);
      if (std::exchange(request_, &payload) != nullptr) {
        broken("request exclusion", "BEGIN_REQ came before the last request's END_REQ");
      }
      return;
    }
    Transaction& transaction = find(&payload, phase);
    advance_time(transaction, delay);
    if (ignorable(phase)) return;

    const bool implies_end_req = transaction.phase == tlm::BEGIN_REQ && phase == tlm::BEGIN_RESP;
    if (phase != transaction.phase + 1 && !implies_end_req) {
      broken("phase order",
             fmt::format("{} came after {}", phase.get_name(), transaction.phase.get_name()));
    }
    transaction.phase = phase;
    if (request_ == &payload) request_ = nullptr;
    if (phase == tlm::BEGIN_RESP) {
      check_status(payload);
      if (std::exchange(response_, &payload) != nullptr) {
        broken("response exclusion", "a response began before the last one's END_RESP");
      }
    }
  }

  void updated(Side callee, const Payload& payload, const tlm_phase& phase, const sc_time& delay) {
    if (phase == tlm::BEGIN_REQ) broken("return value", "TLM_UPDATED came back with BEGIN_REQ");
    send(callee, payload, phase, delay);
    if (phase == tlm::END_RESP) {
      close(&payload);
    } else {
      check_unchanged(find(&payload, phase), payload);
    }
  }

  /// TLM_COMPLETED stands for all the phases that are left, and is held to their rules.
  void cut_short(const Payload& payload, const tlm_phase& sent, const sc_time& delay) {
    if (sent == tlm::END_RESP) return;
    if (sent == tlm::BEGIN_REQ) {
      updated(Side::target, payload, tlm::BEGIN_RESP, delay);
    } else if (sent != tlm::BEGIN_RESP) {
      broken("return value", fmt::format("TLM_COMPLETED came back from {}", sent.get_name()));
    }
    updated(Side::initiator, payload, tlm::END_RESP, delay);
  }

  void check_direction(Side sender, const tlm_phase& phase) const {
    if (ignorable(phase)) return;
    const bool legal = sender == Side::initiator
                           ? phase == tlm::BEGIN_REQ || phase == tlm::END_RESP
                           : phase == tlm::END_REQ || phase == tlm::BEGIN_RESP;
    if (!legal) {
      broken("phase direction",
             fmt::format("the {} sent {}", sender == Side::initiator ? "initiator" : "target",
                         phase.get_name()));
    }
  }

  void advance_time(Transaction& transaction, const sc_time& delay) const {
    const sc_time time = sc_core::sc_time_stamp() + delay;
    if (time < transaction.time) {
      broken("timing", fmt::format("a transaction's time went back from {} to {}",
                                   transaction.time.to_string(), time.to_string()));
    }
    transaction.time = time;
  }

  void check_reference(const Payload& payload) const {
    if (payload.get_ref_count() == 0) broken("memory management", "the reference count is 0");
  }

  void check_unchanged(const Transaction& transaction, const Payload& payload) const {
    if (const auto what = transaction.attributes.changed_in(payload); !what.empty()) {
      broken("constant attributes", fmt::format("the {} changed in flight", what));
    }
  }

  void check_status(const Payload& payload) const {
    if (payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
      broken("response status", "the response left the status at TLM_INCOMPLETE_RESPONSE");
    }
  }

  std::string link_;
  std::unordered_map<const Payload*, Transaction> open_;
  /// The transactions between BEGIN_REQ and END_REQ, and between BEGIN_RESP and END_RESP.
  const Payload* request_ = nullptr;
  const Payload* response_ = nullptr;
  std::optional<Side> inside_call_from_;
  std::uint64_t completed_ = 0;
};

ProtocolChecker::ProtocolChecker(const sc_core::sc_module_name& name)
    : sc_module(name), rules_(std::make_unique<Rules>(this->name())) {
  target.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  initiator.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

ProtocolChecker::~ProtocolChecker() = default;

std::size_t ProtocolChecker::in_flight() const { return rules_->in_flight(); }

std::uint64_t ProtocolChecker::completed() const { return rules_->completed(); }

void ProtocolChecker::b_transport(Payload& payload, sc_time& delay) {
  rules_->blocking(payload, delay, [&] { initiator->b_transport(payload, delay); });
}

tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload& payload, tlm_phase& phase, sc_time& delay) {
  return rules_->non_blocking(Side::initiator, payload, phase, delay,
                              [&] { return initiator->nb_transport_fw(payload, phase, delay); });
}

tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload& payload, tlm_phase& phase, sc_time& delay) {
  return rules_->non_blocking(Side::target, payload, phase, delay,
                              [&] { return target->nb_transport_bw(payload, phase, delay); });
}

bool ProtocolChecker::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) {
  return initiator->get_direct_mem_ptr(payload, dmi);
}

void ProtocolChecker::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  target->invalidate_direct_mem_ptr(first, last);
}

unsigned ProtocolChecker::transport_dbg(Payload& payload) {
  return initiator->transport_dbg(payload);
}

}  // namespace pqvp
