#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// The syntax of GDB's remote serial protocol.
namespace pqvp::gdb {

/// Of a packet's body, either way.
inline constexpr std::size_t max_packet_bytes = 0x4000;

// GDB shows the numbers but gives them no meaning; they are those of errno.
inline constexpr const char* error_no_memory = "E0e";
inline constexpr const char* error_invalid = "E16";
inline constexpr const char* error_no_room = "E1c";

/// One thing that a client has sent.
struct Message {
  enum class Kind : std::uint8_t { packet, interrupt, ack, nak, bad_checksum, too_long };

  Kind kind = Kind::packet;
  std::string body;  ///< of a packet, still escaped
};

/// Finds messages in a stream of bytes, and passes over whatever lies between them.
class Deframer {
 public:
  /// Gives the message that `byte` completes.
  std::optional<Message> take(char byte);

 private:
  enum class State : std::uint8_t { between, body, checksum };

  State state_ = State::between;
  std::string body_;
  std::string checksum_;
};

/// "$body#checksum", with the body escaped.
std::string frame(std::string_view body);
std::string to_hex(std::span<const std::uint8_t> bytes);
std::string to_hex(std::string_view text);

class MalformedPacket : public std::runtime_error {
 public:
  MalformedPacket() : std::runtime_error("malformed packet") {}
};

/// Reads a packet's fields from left to right. Throws MalformedPacket where one is not as asked.
class Fields {
 public:
  explicit Fields(std::string_view text) : rest_(text) {}

  /// Moves past `prefix` if it comes next.
  bool skip(std::string_view prefix);
  /// The same, if the packet ends after `name` or goes on with a separator, which is skipped too.
  bool skip_name(std::string_view name);
  void expect(std::string_view prefix);
  void expect_end() const;
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  char character();
  /// In hexadecimal, up to 32 bits.
  std::uint32_t number();
  /// A register's value: four bytes in hexadecimal, the lowest first.
  std::uint32_t word();
  // Both take all that is left.
  std::vector<std::uint8_t> hex_bytes();
  std::vector<std::uint8_t> binary_bytes();

 private:
  std::uint8_t hex_byte();

  std::string_view rest_;
};

}  // namespace pqvp::gdb
