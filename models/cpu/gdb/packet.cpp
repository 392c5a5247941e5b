#include "models/cpu/gdb/packet.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

namespace pqvp::gdb {
namespace {

constexpr char ctrl_c = 0x03;
constexpr char escape = '}';
constexpr char escape_mask = 0x20;

std::uint8_t checksum(std::string_view body) {
  std::uint8_t sum = 0;
  for (const char byte : body) sum += static_cast<std::uint8_t>(byte);
  return sum;
}

std::optional<std::uint8_t> parse_byte(std::string_view digits) {
  std::uint8_t value = 0;
  const char* end = std::to_address(digits.end());
  if (digits.size() != 2 ||
      std::from_chars(std::to_address(digits.begin()), end, value, 16).ptr != end) {
    return std::nullopt;
  }
  return value;
}

}  // namespace

std::optional<Message> Deframer::take(char byte) {
  using Kind = Message::Kind;
  // No body holds a bare '$', so one always starts a packet, even after half of another.
  if (byte == '$') {
    state_ = State::body;
    body_.clear();
    checksum_.clear();
    return std::nullopt;
  }
  switch (state_) {
    case State::between:
      if (byte == ctrl_c) return Message{Kind::interrupt};
      if (byte == '+') return Message{Kind::ack};
      if (byte == '-') return Message{Kind::nak};
      break;
    case State::body:
      if (byte == '#') {
        state_ = State::checksum;
      } else if (body_.size() <= max_packet_bytes) {
        body_.push_back(byte);
      }
      break;
    case State::checksum:
      checksum_.push_back(byte);
      if (checksum_.size() < 2) break;
      state_ = State::between;
      if (body_.size() > max_packet_bytes) return Message{Kind::too_long};
      if (parse_byte(checksum_) != checksum(body_)) return Message{Kind::bad_checksum};
      return Message{Kind::packet, std::exchange(body_, {})};
  }
  return std::nullopt;
}

std::string frame(std::string_view body) {
  std::string escaped;
  for (const char byte : body) {
    // A bare '*' would be read as a run length.
    const bool special = byte == '$' || byte == '#' || byte == '*' || byte == escape;
    if (special) escaped.push_back(escape);
    escaped.push_back(special ? static_cast<char>(byte ^ escape_mask) : byte);
  }
  return fmt::format("${}#{:02x}", escaped, checksum(escaped));
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const std::uint8_t byte : bytes) hex += {digits[byte >> 4U], digits[byte & 0xFU]};
  return hex;
}

std::string to_hex(std::string_view text) {
  return to_hex({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

bool Fields::skip(std::string_view prefix) {
  if (!rest_.starts_with(prefix)) return false;
  rest_.remove_prefix(prefix.size());
  return true;
}

bool Fields::skip_name(std::string_view name) {
  Fields after = *this;
  if (!after.skip(name)) return false;
  if (!after.at_end() && !after.skip(":") && !after.skip(";") && !after.skip(",")) return false;
  *this = after;
  return true;
}

void Fields::expect(std::string_view prefix) {
  if (!skip(prefix)) throw MalformedPacket();
}

void Fields::expect_end() const {
  if (!at_end()) throw MalformedPacket();
}

char Fields::character() {
  if (at_end()) throw MalformedPacket();
  const char first = rest_.front();
  rest_.remove_prefix(1);
  return first;
}

std::uint32_t Fields::number() {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, 16);
  if (error != std::errc{}) throw MalformedPacket();
  rest_.remove_prefix(end - rest_.data());
  return value;
}

std::uint8_t Fields::hex_byte() {
  const auto value = parse_byte(rest_.substr(0, 2));
  if (!value) throw MalformedPacket();
  rest_.remove_prefix(2);
  return *value;
}

std::uint32_t Fields::word() {
  std::uint32_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) value |= std::uint32_t{hex_byte()} << shift;
  return value;
}

std::vector<std::uint8_t> Fields::hex_bytes() {
  std::vector<std::uint8_t> bytes;
  while (!at_end()) bytes.push_back(hex_byte());
  return bytes;
}

std::vector<std::uint8_t> Fields::binary_bytes() {
  std::vector<std::uint8_t> bytes;
  while (!at_end()) {
    const char byte = character();
    bytes.push_back(static_cast<std::uint8_t>(byte == escape ? character() ^ escape_mask : byte));
  }
  return bytes;
}

}  // namespace pqvp::gdb
