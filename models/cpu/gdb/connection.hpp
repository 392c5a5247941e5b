#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "models/cpu/file_handle.hpp"
#include "models/cpu/gdb/packet.hpp"

namespace pqvp::gdb {

/// Packets to and from one client on 127.0.0.1, with their acknowledgements.
///
/// The client is the first that sends a whole packet, so a mere probe of the port does no harm.
/// Then the port closes, and once that client has gone there is no other.
class Connection {
 public:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  /// Port 0 is any free one. Throws InputError if it cannot listen there.
  explicit Connection(std::uint16_t port);

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] bool had_packet() const { return had_packet_; }

  /// Whether a sound packet comes before the deadline, and before the client goes. It is left for
  /// `receive`.
  bool wait_for_packet(Deadline deadline);
  /// Waits for the next sound packet, or gives nothing if the client has gone.
  std::optional<std::string> receive();
  /// While the CPU runs: whether the client has sent Ctrl-C or has gone. Packets wait for
  /// `receive`.
  bool interrupted(bool wait);
  /// Does nothing if there is no client.
  void send(std::string_view body);
  void stop_acknowledging() { acknowledging_ = false; }
  void close();

 private:
  void accept();
  /// Reads what has arrived into `messages_`, or notes that the client has gone.
  void read(bool wait);
  void write(std::string_view bytes);
  /// Answers for the framing: sound, to be sent again, or refused.
  void acknowledge(Message::Kind kind);

  FileHandle listener_;
  FileHandle client_;
  std::uint16_t port_ = 0;
  Deframer deframer_;
  std::deque<Message> messages_;
  std::string last_sent_;
  bool acknowledging_ = true;
  bool had_packet_ = false;
};

}  // namespace pqvp::gdb
