#include "models/kernel/console_input.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace pqvp {
namespace {

constexpr std::chrono::milliseconds waiting_period{50};

/// A job in the background that touches its terminal is stopped.
bool in_background(int terminal) {
  const pid_t foreground = tcgetpgrp(terminal);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

ConsoleInput::ConsoleInput(int descriptor, std::function<void()> waiting)
    : descriptor_(descriptor),
      is_open_(true),
      is_terminal_(isatty(descriptor) != 0),
      waiting_(std::move(waiting)) {}

void ConsoleInput::fetch(std::size_t count) {
  while (is_open_ && ready().size() < count && !(is_terminal_ && ready().ends_with('\n'))) {
    if (!read_some(count - ready().size(), waiting_period)) waiting_();
  }
}

void ConsoleInput::fetch_key(std::chrono::milliseconds patience) {
  if (!is_open_ || !ready().empty()) return;
  if (in_background(descriptor_)) return std::this_thread::sleep_for(patience);
  if (!mode_) mode_ = std::make_unique<TerminalMode>(descriptor_);
  mode_->pass_keys();
  read_some(1, patience);
}

void ConsoleInput::take(std::size_t count) {
  if (descriptor_ >= 0) {
    bytes_.erase(0, count);
  } else {
    next_ += count;
  }
}

bool ConsoleInput::read_some(std::size_t most, std::chrono::milliseconds patience) {
  pollfd stream{descriptor_, POLLIN, 0};
  if (poll(&stream, 1, static_cast<int>(patience.count())) <= 0) return false;
  std::string more(most, '\0');
  const ssize_t count = read(descriptor_, more.data(), most);
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return false;
  is_open_ = count > 0;
  if (is_open_) bytes_.append(more, 0, count);
  return true;
}

}  // namespace pqvp
