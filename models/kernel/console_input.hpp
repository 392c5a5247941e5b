#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "models/kernel/terminal_mode.hpp"

namespace pqvp {

/// What firmware receives: a text that is known from the start, or a stream of the host. From a
/// stream it takes only the bytes that are asked for.
class ConsoleInput {
 public:
  ConsoleInput() = default;
  explicit ConsoleInput(std::string text) : bytes_(std::move(text)) {}
  /// `waiting` is called many times a second while `fetch` waits, and may throw.
  ConsoleInput(int descriptor, std::function<void()> waiting);

  /// Waits until `count` bytes are ready, or the stream ends, so that its pace changes nothing.
  /// From a terminal, the end of a line is enough.
  void fetch(std::size_t count);
  /// For a terminal with no byte ready: takes a key, if one comes within `patience`.
  void fetch_key(std::chrono::milliseconds patience);

  [[nodiscard]] std::string_view ready() const { return std::string_view(bytes_).substr(next_); }
  void take(std::size_t count);
  /// Starts a text again. A stream goes on where it is.
  void rewind() { next_ = 0; }

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }
  /// Whether more may come than is ready.
  [[nodiscard]] bool is_open() const { return is_open_; }
  [[nodiscard]] bool ran_out() const { return !is_open_ && ready().empty(); }

 private:
  /// False if nothing came in time.
  bool read_some(std::size_t most, std::chrono::milliseconds patience);

  std::string bytes_;
  std::size_t next_ = 0;
  int descriptor_ = -1;
  bool is_open_ = false;
  bool is_terminal_ = false;
  std::function<void()> waiting_;
  std::unique_ptr<TerminalMode> mode_;  ///< null until a key is asked for
};

}  // namespace pqvp
