#include "models/cpu/gdb/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <utility>

#include "models/cpu/gdb/target_description.hpp"

namespace pqvp::gdb {
namespace {

using Resume = Debugger::Resume;

constexpr unsigned register_count = DebugTarget::pc_register + 1;
constexpr unsigned csr_count = DebugTarget::privilege_csr + 1;
constexpr std::uint64_t address_space = std::uint64_t{1} << 32U;

constexpr std::string_view monitor_help =
    "monitor reset   put the CPU and the devices as at power-up, and load the program anew\n"
    "monitor halt    do nothing, since the CPU is halted already\n"
    "monitor help    show this list\n";

Answer reply(std::string packet) { return {{std::move(packet)}}; }

std::string word_to_hex(std::uint32_t word) {
  return fmt::format("{:02x}{:02x}{:02x}{:02x}", word & 0xFFU, word >> 8U & 0xFFU,
                     word >> 16U & 0xFFU, word >> 24U);
}

struct Range {
  std::uint32_t address;
  std::uint32_t bytes;

  [[nodiscard]] bool wraps() const { return std::uint64_t{address} + bytes > address_space; }
};

Range take_range(Fields& fields) {
  const std::uint32_t address = fields.number();
  fields.expect(",");
  return {address, fields.number()};
}

std::optional<std::uint16_t> csr_of(std::uint32_t number) {
  if (number - first_csr_register >= csr_count) return std::nullopt;
  return number - first_csr_register;
}

}  // namespace

std::vector<std::string> console_packets(std::string_view text) {
  constexpr std::size_t piece = 1024;
  std::vector<std::string> packets;
  for (std::size_t at = 0; at < text.size(); at += piece) {
    packets.push_back('O' + to_hex(text.substr(at, piece)));
  }
  return packets;
}

Commands::Commands(DebugTarget& target, Points& points, std::string stop_reply)
    : target_(target), points_(points), stop_reply_(std::move(stop_reply)) {}

Answer Commands::answer(std::string_view packet) {
  Fields fields(packet);
  try {
    return packet.find_first_of("qQv") == 0 ? named(fields) : dispatch(fields);
  } catch (const MalformedPacket&) {
    return reply(error_invalid);
  }
}

Answer Commands::dispatch(Fields& fields) {
  const char letter = fields.character();
  switch (letter) {
    case '?':
      return reply(stop_reply_);
    case 'g':
      return reply(read_registers());
    case 'G':
      return reply(write_registers(fields));
    case 'p':
      return reply(read_register(fields));
    case 'P':
      return reply(write_register(fields));
    case 'm':
      return reply(read_memory(fields));
    case 'M':
    case 'X':
      return reply(write_memory(fields, letter == 'X'));
    case 'Z':
    case 'z':
      return reply(change_point(fields, letter == 'Z'));
    case 'c':
    case 'C':
    case 's':
    case 'S':
      return resume(fields, letter, true);
    case 'D':
      return {{"OK"}, Resume::detach};
    case 'k':
      return {{}, Resume::kill};
    case 'H':  // There is one thread to choose, and it is alive.
    case 'T':
      return reply("OK");
    default:
      return reply("");
  }
}

Answer Commands::named(Fields& fields) {
  if (fields.skip_name("qSupported")) {
    return reply(fmt::format(
        "PacketSize={:x};QStartNoAckMode+;qXfer:features:read+;swbreak+;hwbreak+;vContSupported+",
        max_packet_bytes));
  }
  if (fields.skip_name("QStartNoAckMode")) return {.packets = {"OK"}, .stop_acknowledging = true};
  if (fields.skip_name("qXfer:features:read")) return reply(read_description(fields));
  // So that GDB detaches when it quits, and does not kill.
  if (fields.skip_name("qAttached")) return reply("1");
  if (fields.skip_name("qCRC")) return reply(memory_crc(fields));
  if (fields.skip_name("qRcmd")) return monitor(fields);
  if (fields.skip_name("vCont?")) return reply("vCont;c;C;s;S");
  if (fields.skip_name("vCont")) return resume(fields, fields.character(), false);
  if (fields.skip_name("vKill")) return {{"OK"}, Resume::kill};
  return reply("");
}

Answer Commands::resume(Fields& fields, char action, bool may_have_address) {
  if (std::string_view("cCsS").find(action) == std::string_view::npos) throw MalformedPacket();
  // A signal to deliver, which means nothing to a bare CPU.
  if (action == 'C' || action == 'S') {
    fields.number();
    fields.skip(";");
  }
  if (may_have_address && !fields.at_end()) {
    const std::uint32_t address = fields.number();
    fields.expect_end();
    target_.write_register(DebugTarget::pc_register, address);
  }
  return {{}, action == 's' || action == 'S' ? Resume::step : Resume::run};
}

Answer Commands::monitor(Fields& fields) {
  const auto bytes = fields.hex_bytes();
  const std::string command(bytes.begin(), bytes.end());
  // These are OpenOCD's words, which start-up scripts for GDB use.
  const bool resets = command == "reset" || command == "reset halt" || command == "reset init";
  const bool known = resets || command == "halt" || command == "help";
  std::string text(command == "halt" ? "" : monitor_help);
  if (resets) {
    target_.reset();
    stop_reply_ = "T05";
    text = fmt::format(
        "Reset; pc is {:#010x}. GDB shows the old registers until "
        "\"maintenance flush register-cache\".\n",
        target_.read_register(DebugTarget::pc_register));
  }
  Answer answer{console_packets(known || command.empty() ? text : "Unknown command.\n" + text)};
  answer.packets.emplace_back(known || command.empty() ? "OK" : error_invalid);
  return answer;
}

std::string Commands::read_registers() {
  std::string hex;
  for (unsigned i = 0; i < register_count; ++i) hex += word_to_hex(target_.read_register(i));
  return hex;
}

const char* Commands::write_registers(Fields& fields) {
  std::array<std::uint32_t, register_count> values{};
  for (std::uint32_t& value : values) value = fields.word();
  fields.expect_end();
  for (unsigned i = 0; i < register_count; ++i) target_.write_register(i, values[i]);
  return "OK";
}

std::string Commands::read_register(Fields& fields) {
  const std::uint32_t number = fields.number();
  fields.expect_end();
  if (number < register_count) return word_to_hex(target_.read_register(number));
  const auto csr = csr_of(number);
  const auto value = csr ? target_.read_csr(*csr) : std::nullopt;
  return value ? word_to_hex(*value) : error_invalid;
}

const char* Commands::write_register(Fields& fields) {
  const std::uint32_t number = fields.number();
  fields.expect("=");
  const std::uint32_t value = fields.word();
  fields.expect_end();
  if (number < register_count) {
    target_.write_register(number, value);
    return "OK";
  }
  const auto csr = csr_of(number);
  return csr && target_.write_csr(*csr, value) ? "OK" : error_invalid;
}

std::string Commands::read_memory(Fields& fields) {
  const Range range = take_range(fields);
  fields.expect_end();
  // GDB asks again for what a short answer leaves out.
  std::vector<std::uint8_t> bytes(
      std::min<std::uint64_t>({range.bytes, max_packet_bytes / 2, address_space - range.address}));
  if (!bytes.empty()) bytes.resize(target_.read(range.address, bytes));
  return bytes.empty() ? error_no_memory : to_hex(bytes);
}

const char* Commands::write_memory(Fields& fields, bool binary) {
  const Range range = take_range(fields);
  fields.expect(":");
  const auto bytes = binary ? fields.binary_bytes() : fields.hex_bytes();
  if (bytes.size() != range.bytes) throw MalformedPacket();
  if (bytes.empty()) return "OK";
  return !range.wraps() && target_.write(range.address, bytes) == bytes.size() ? "OK"
                                                                               : error_no_memory;
}

std::string Commands::memory_crc(Fields& fields) {
  Range range = take_range(fields);
  fields.expect_end();
  if (range.wraps()) return error_no_memory;
  boost::crc_optimal<32, 0x04C1'1DB7, 0xFFFF'FFFF, 0, false, false> crc;
  std::vector<std::uint8_t> bytes;
  while (range.bytes > 0) {
    bytes.resize(std::min<std::size_t>(range.bytes, max_packet_bytes));
    if (target_.read(range.address, bytes) < bytes.size()) return error_no_memory;
    crc.process_bytes(bytes.data(), bytes.size());
    range.address += bytes.size();
    range.bytes -= bytes.size();
  }
  return fmt::format("C{:08x}", crc.checksum());
}

const char* Commands::change_point(Fields& fields, bool insert) {
  enum Type : std::uint8_t { software, hardware, on_write, on_read, on_access };
  const std::uint32_t type = fields.number();
  if (type > on_access) return "";
  fields.expect(",");
  const Range range = take_range(fields);
  fields.expect_end();
  if (type >= on_write && (range.bytes == 0 || range.wraps())) return error_invalid;
  const bool done =
      type < on_write
          ? points_.set(Points::Breakpoint{range.address, type == hardware}, insert)
          : points_.set(Watchpoint{range.address, range.bytes, type != on_write, type != on_read},
                        insert);
  return done ? "OK" : error_no_room;
}

std::string Commands::read_description(Fields& fields) {
  fields.expect("target.xml:");
  const Range range = take_range(fields);
  fields.expect_end();
  const std::string xml = target_description(target_.csrs());
  const std::size_t offset = std::min<std::size_t>(range.address, xml.size());
  const auto part = xml.substr(offset, std::min<std::size_t>(range.bytes, max_packet_bytes / 2));
  return (offset + part.size() < xml.size() ? "m" : "l") + part;
}

}  // namespace pqvp::gdb
