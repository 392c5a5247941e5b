#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/cpu/debug.hpp"
#include "models/cpu/gdb/packet.hpp"
#include "models/cpu/gdb/points.hpp"

namespace pqvp::gdb {

/// What to do about one packet.
struct Answer {
  std::vector<std::string> packets;  ///< to send, in order
  std::optional<Debugger::Resume> resume;
  bool stop_acknowledging = false;
};

/// The meaning of GDB's packets during one halt. It does no input or output.
class Commands {
 public:
  Commands(DebugTarget& target, Points& points, std::string stop_reply);

  /// An unknown packet gets the empty one, and a malformed one an error.
  Answer answer(std::string_view packet);

 private:
  Answer dispatch(Fields& fields);
  Answer named(Fields& fields);
  Answer resume(Fields& fields, char action, bool may_have_address);
  Answer monitor(Fields& fields);
  std::string read_registers();
  const char* write_registers(Fields& fields);
  std::string read_register(Fields& fields);
  const char* write_register(Fields& fields);
  std::string read_memory(Fields& fields);
  const char* write_memory(Fields& fields, bool binary);
  std::string memory_crc(Fields& fields);
  const char* change_point(Fields& fields, bool insert);
  std::string read_description(Fields& fields);

  DebugTarget& target_;
  Points& points_;
  std::string stop_reply_;
};

/// Packets that print `text` on GDB's console.
std::vector<std::string> console_packets(std::string_view text);

}  // namespace pqvp::gdb
