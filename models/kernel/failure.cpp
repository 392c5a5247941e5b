#include "models/kernel/failure.hpp"

#include <array>
#include <systemc>

namespace pqvp {
namespace {

constexpr std::array<std::string_view, 9> status_names{
    "wrong_result",  "rtl_failure", "protocol_violation", "device_error",  "firmware_failure",
    "driver_misuse", "hang",        "time_limit",         "internal_error"};

std::string message_type(Failure failure) { return "pqvp/" + std::string(status_name(failure)); }

}  // namespace

std::string_view status_name(Failure failure) {
  return status_names.at(static_cast<std::size_t>(failure));
}

void fail(Failure failure, const std::string& message) {
  // The kernel flattens any other exception to text, so the kind travels as the message type.
  // SC_REPORT_ERROR would put this file's path into the program.
  sc_core::sc_report_handler::report(sc_core::SC_ERROR, message_type(failure).c_str(),
                                     message.c_str(), nullptr, 0);
  throw std::runtime_error(message);  // a host platform may have turned errors off
}

FailureReport explain(const std::exception& thrown) {
  const auto* report = dynamic_cast<const sc_core::sc_report*>(&thrown);
  for (std::size_t i = 0; report != nullptr && i < status_names.size(); ++i) {
    const auto failure = static_cast<Failure>(i);
    if (message_type(failure) == report->get_msg_type()) return {failure, report->get_msg()};
  }
  return {Failure::internal_error, thrown.what()};
}

}  // namespace pqvp
