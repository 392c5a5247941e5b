#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <string>

namespace pqvp {

/// A pipe to which nobody writes. When our end closes, the kernel kills whoever is tied to it.
/// That takes no help from this process, so it also follows `kill -9`.
class Lifeline {
 public:
  /// A child may put files of its own under any lower number.
  static constexpr int lowest_descriptor = 10;

  Lifeline() = default;
  Lifeline(const Lifeline&) = delete;
  Lifeline& operator=(const Lifeline&) = delete;
  ~Lifeline() {
    ::close(ends_[1]);
    ::close(ends_[0]);
  }

  /// As fork(), once. The child leads a new process group, which is tied to this.
  [[nodiscard]] pid_t fork_group() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) return -1;
    const pid_t child = ::fork();
    if (child == 0) {
      ::setpgid(0, 0);
      tie(::fcntl(ends_[0], F_DUPFD, lowest_descriptor), -::getpid());
    }
    return child;
  }

  /// Ties this process to the pqvp that started it, if one did, through any wrapper.
  /// PQVP_LIFELINE holds that process's id, and the pipe's descriptor and inode.
  static void tie_to_pqvp() {
    const char* address = std::getenv("PQVP_LIFELINE");
    if (address == nullptr) return;
    std::string process;
    std::string descriptor;
    ino_t inode = 0;
    std::istringstream(address) >> process >> descriptor >> inode;
    ::unsetenv("PQVP_LIFELINE");
    // A wrapper may have closed our copy of the descriptor.
    for (const char* holder : {"self", process.c_str()}) {
      const std::string path = std::string("/proc/").append(holder).append("/fd/") + descriptor;
      struct stat status{};
      if (::stat(path.c_str(), &status) != 0 || status.st_ino != inode) continue;
      const int held = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
      tie(held, ::getpid());
      if (char byte = 0; ::read(held, &byte, 1) == 0) std::raise(SIGKILL);  // It has ended already.
      return;
    }
  }

 private:
  /// `owner` is a process, or minus a process group.
  static void tie(int held, pid_t owner) {
    ::fcntl(held, F_SETOWN, owner);
    ::fcntl(held, F_SETSIG, SIGKILL);
    ::fcntl(held, F_SETFL, O_ASYNC | O_NONBLOCK);
  }

  std::array<int, 2> ends_{-1, -1};
};

}  // namespace pqvp
