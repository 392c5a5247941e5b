#include "models/cpu/gdb/connection.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "models/kernel/input_error.hpp"

namespace pqvp::gdb {
namespace {

/// GDB sends none while the CPU runs. This bounds what another client can pile up.
constexpr std::size_t max_waiting_messages = 64;
constexpr int farewell_ms = 1000;

void switch_on(const FileHandle& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

bool readable_before(const FileHandle& socket, std::chrono::steady_clock::time_point deadline) {
  using namespace std::chrono;
  pollfd wanted{.fd = socket.get(), .events = POLLIN};
  for (auto now = steady_clock::now(); now < deadline; now = steady_clock::now()) {
    const auto left = std::min<milliseconds>(ceil<milliseconds>(deadline - now), hours(1));
    if (poll(&wanted, 1, static_cast<int>(left.count())) > 0) return true;
  }
  return false;
}

}  // namespace

Connection::Connection(std::uint16_t port)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  // Otherwise the port of a run that has just ended stays taken for a minute.
  switch_on(listener_, SOL_SOCKET, SO_REUSEADDR);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), 4) != 0 ||
      getsockname(listener_.get(), generic, &size) != 0) {
    const std::string why = errno == EADDRINUSE ? "it is in use, perhaps by an earlier run"
                                                : std::generic_category().message(errno);
    throw InputError("", fmt::format("cannot wait for GDB on port {}: {}; give --gdb another "
                                     "port, or 0 for any free one",
                                     port, why));
  }
  port_ = ntohs(address.sin_port);
}

void Connection::accept() {
  const int number = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC);
  if (number < 0) {
    if (errno == EINTR || errno == ECONNABORTED) return;
    throw std::system_error(errno, std::generic_category(), "cannot accept GDB's connection");
  }
  client_ = FileHandle(number);
  // Every packet is small and waits for its answer.
  switch_on(client_, IPPROTO_TCP, TCP_NODELAY);
  deframer_ = {};
  last_sent_.clear();
}

void Connection::read(bool wait) {
  std::array<char, 4096> buffer;
  const ssize_t count = recv(client_.get(), buffer.data(), buffer.size(), wait ? 0 : MSG_DONTWAIT);
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
  if (count <= 0) {
    client_ = {};
    return;
  }
  for (const char byte : std::string_view(buffer.data(), count)) {
    if (auto message = deframer_.take(byte)) messages_.push_back(std::move(*message));
  }
}

void Connection::write(std::string_view bytes) {
  while (client_ && !bytes.empty()) {
    const ssize_t count = ::send(client_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      client_ = {};
    }
  }
}

void Connection::acknowledge(Message::Kind kind) {
  using enum Message::Kind;
  if (acknowledging_) {
    if (kind == packet || kind == too_long) write("+");
    if (kind == bad_checksum) write("-");
    if (kind == nak) write(last_sent_);
  }
  if (kind == too_long || (kind == bad_checksum && !acknowledging_)) send(error_invalid);
}

bool Connection::wait_for_packet(Deadline deadline) {
  while (!messages_.empty() || client_ || listener_) {
    if (messages_.empty()) {
      if (deadline && !readable_before(client_ ? client_ : listener_, *deadline)) return false;
      client_ ? read(true) : accept();
    } else if (messages_.front().kind == Message::Kind::packet) {
      listener_ = {};
      had_packet_ = true;
      return true;
    } else {
      acknowledge(messages_.front().kind);
      messages_.pop_front();
    }
  }
  return false;
}

std::optional<std::string> Connection::receive() {
  if (!wait_for_packet(std::nullopt)) return std::nullopt;
  std::string body = std::move(messages_.front().body);
  messages_.pop_front();
  acknowledge(Message::Kind::packet);
  return body;
}

bool Connection::interrupted(bool wait) {
  const auto has_interrupt = [this] {
    return std::ranges::find(messages_, Message::Kind::interrupt, &Message::kind) !=
           messages_.end();
  };
  while (client_ && !has_interrupt()) {
    if (messages_.size() > max_waiting_messages) messages_.resize(max_waiting_messages);
    read(wait);
    if (!wait) break;
  }
  return !client_ || has_interrupt();
}

void Connection::send(std::string_view body) {
  last_sent_ = frame(body);
  write(last_sent_);
}

void Connection::close() {
  // A client that finds the connection reset as it acknowledges the last packet reports an error.
  pollfd answer{.fd = client_.get(), .events = POLLIN};
  if (client_ && acknowledging_ && poll(&answer, 1, farewell_ms) > 0) read(false);
  client_ = {};
  listener_ = {};
  messages_.clear();
}

}  // namespace pqvp::gdb
