#include "models/kernel/terminal_mode.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace pqvp {

TerminalMode::TerminalMode(int terminal) : terminal_(terminal) {
  termios usual{};
  std::array<int, 2> ends{};
  if (tcgetattr(terminal, &usual) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0) return;
  sigset_t all{};
  sigset_t before{};
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  restorer_ = fork();
  if (restorer_ == 0) {
    close(ends[1]);
    char unused = 0;
    const bool closed = read(ends[0], &unused, 1) == 0;
    _exit(closed && tcsetattr(terminal, TCSANOW, &usual) == 0 ? 0 : 1);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  // In a group of its own it outlives a kill of the whole job.
  if (restorer_ > 0) setpgid(restorer_, restorer_);
  close(ends[0]);
  alive_ = ends[1];
}

TerminalMode::~TerminalMode() {
  if (alive_ >= 0) close(alive_);
  if (restorer_ > 0) waitpid(restorer_, nullptr, 0);
}

void TerminalMode::pass_keys() const {
  termios mode{};
  if (restorer_ < 0 || tcgetattr(terminal_, &mode) != 0 || (mode.c_lflag & ICANON) == 0) return;
  mode.c_lflag &= ~tcflag_t{ICANON | ECHO};
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  tcsetattr(terminal_, TCSANOW, &mode);
}

}  // namespace pqvp
