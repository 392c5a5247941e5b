// The memory that the simulator shares with a GHDL process. The two take turns.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <ctime>

namespace pqvp {

struct GhdlLink {
  /// GHDL inherits the memory as this file descriptor.
  static constexpr int descriptor = 3;

  enum Side : std::uint32_t { ghdl, simulator };
  enum Message : std::uint32_t {
    step,     ///< apply the inputs `at`, and run `until`
    settled,  ///< the answer to that
    outline,  ///< `text` is the design's
    open,     ///< `text` is a mode, a space and a file's name; the answer's is the path, or empty
    quit
  };

  std::atomic<std::uint32_t> turn;
  std::array<std::atomic<bool>, 2> asleep;
  bool printed;
  Message message;
  std::uint32_t seed;
  std::uint64_t at, until;  ///< in picoseconds
  /// The inputs, and then the outputs. Each port has words for its bits, and then one that says
  /// whether any is unknown or, of an input, that it keeps its default.
  std::array<std::uint32_t, 1U << 16U> words;
  /// At first it has each port's name and the number of its Direction, with spaces after.
  std::array<char, 1U << 18U> text;

  static constexpr std::size_t words_of(unsigned width) { return ((width + 31) / 32) + 1; }

  void pass_to(Side side) {
    turn.store(side);
    if (asleep.at(side).load()) ::syscall(SYS_futex, &turn, FUTEX_WAKE, 1);
  }

  /// Waits for one side's turns. Spinning is ten times quicker than sleeping, but only while both
  /// have a core, so it spins for as long as that has lately paid.
  class Waiter {
   public:
    static constexpr long nap_ns = 10'000'000;

    explicit Waiter(Side side) : side_(side) {}

    bool spin(const GhdlLink& link) {
      const unsigned most = ++waits_ % 256 == 0 ? most_spins : spins_;
      for (unsigned i = 0; i < most; ++i) {
        if (link.turn.load(std::memory_order_acquire) != side_) continue;
        spins_ = most_spins;
        return true;
      }
      spins_ /= 2;
      return false;
    }

    /// False if a nap has not been enough.
    bool nap(GhdlLink& link) const {
      link.asleep.at(side_).store(true);
      const timespec limit{0, nap_ns};
      ::syscall(SYS_futex, &link.turn, FUTEX_WAIT, side_ ^ 1U, &limit);
      link.asleep.at(side_).store(false);
      return link.turn.load() == side_;
    }

   private:
    static constexpr unsigned most_spins = 200'000;  ///< about 100 µs

    Side side_;
    unsigned spins_ = most_spins;
    unsigned waits_ = 0;
  };
};

}  // namespace pqvp
