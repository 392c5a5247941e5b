#include "models/cpu/gdb/gdb_server.hpp"

#include <fmt/format.h>

#include "models/cpu/gdb/commands.hpp"
#include "models/cpu/gdb/stop_reply.hpp"

namespace pqvp {

Debugger::Resume GdbServer::halted(DebugTarget& target, const Halt& halt) {
  if (halt.reason == Halt::Reason::step && step_ && step_->goes_on(target)) {
    return wants_halt(false) ? halted(target, {.reason = Halt::Reason::request}) : Resume::step;
  }
  const std::string stop_reply = gdb::stop_reply(target, halt, points_);
  if (resumed_) {
    std::string text = halt.message;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    for (const std::string& packet : gdb::console_packets(text)) connection_.send(packet);
    connection_.send(stop_reply);
  }

  const std::uint32_t halted_at = target.read_register(DebugTarget::pc_register);
  const Resume resume = serve(target, stop_reply);
  resumed_ = resume == Resume::run || resume == Resume::step;
  step_.reset();
  const bool skipped = halt.reason == Halt::Reason::ebreak && gdb::skip_ebreak(target, halted_at);
  if (resume == Resume::step) {
    if (skipped) return halted(target, {.reason = Halt::Reason::step});
    step_.emplace(target);
  }
  if (!resumed_) {
    points_ = {};
    connection_.close();
  }
  points_.apply_to(target);
  return resume;
}

Debugger::Resume GdbServer::serve(DebugTarget& target, const std::string& stop_reply) {
  gdb::Commands commands(target, points_, stop_reply);
  while (const auto packet = connection_.receive()) {
    const gdb::Answer answer = commands.answer(*packet);
    for (const std::string& reply : answer.packets) connection_.send(reply);
    if (answer.stop_acknowledging) connection_.stop_acknowledging();
    if (answer.resume) return *answer.resume;
  }
  return Resume::detach;
}

void GdbServer::exited(int status) {
  // The packet holds one byte, in which a failure must not look like success.
  const int code = status != 0 && (status & 0xFF) == 0 ? 1 : status & 0xFF;
  if (resumed_) connection_.send(fmt::format("W{:02x}", code));
  resumed_ = false;
  connection_.close();
}

}  // namespace pqvp
