#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "models/cpu/debug.hpp"
#include "models/cpu/gdb/connection.hpp"
#include "models/cpu/gdb/points.hpp"
#include "models/cpu/gdb/stepping.hpp"

namespace pqvp {

/// Serves one GDB session over TCP, on 127.0.0.1 only.
///
/// The first halt waits for a client. A connection that drops counts as a detach, and either clears
/// every breakpoint and watchpoint.
class GdbServer final : public Debugger {
 public:
  /// Port 0 is any free one. Throws an InputError with no key if it cannot listen there.
  explicit GdbServer(std::uint16_t port) : connection_(port) {}

  [[nodiscard]] std::uint16_t port() const { return connection_.port(); }
  /// Waits for a client as the first halt would, but for no longer than `limit`.
  bool attaches_within(std::chrono::nanoseconds limit) {
    return connection_.wait_for_packet(std::chrono::steady_clock::now() + limit);
  }
  [[nodiscard]] bool was_attached() const { return connection_.had_packet(); }

  Resume halted(DebugTarget& target, const Halt& halt) override;
  /// Also true once the client has gone; the halt that follows gives `detach` at once.
  bool wants_halt(bool wait) override { return connection_.interrupted(wait); }
  void exited(int status) override;

 private:
  Resume serve(DebugTarget& target, const std::string& stop_reply);

  gdb::Connection connection_;
  gdb::Points points_;
  std::optional<gdb::Step> step_;  ///< under way
  bool resumed_ = false;           ///< so GDB waits to hear of the next halt
};

}  // namespace pqvp
