#pragma once

#include <optional>

#include "models/accelerators/ntt/stream.hpp"

namespace pqvp::ntt {

/// What the core counts, in the order of events_o.
enum Event : std::uint8_t {
  transforms,
  transform_cycles,
  arithmetic_cycles,
  stream_cycles,
  retries,
  event_count
};

/// Issues a job's instructions in order, one a cycle at most. Each waits for its unit, and until
/// the other unit has left the polynomial RAMs that it needs.
class Sequencer {
 public:
  explicit Sequencer(std::uint32_t butterflies) : butterflies_(butterflies), stream_(butterflies) {}

  /// Runs the program at `start`.
  Process run(Job job, std::uint32_t start, std::uint32_t q);

  std::array<std::uint32_t, event_count> events{};

 private:
  struct Unit {
    Cycles idle;  ///< from this cycle on
    unsigned rams = 0;
  };

  /// All that a job begins afresh.
  struct State {
    std::uint32_t next = 0;  ///< instruction
    Cycles now;              ///< the first cycle in which that can issue
    std::uint32_t i = 0, j = 0, kappa = 0, half = 0;
    Unit stream, arithmetic;
  };

  [[nodiscard]] Instruction resolved(Instruction instruction, const Job& job) const;
  Polynomial* polynomial(Slot slot);
  /// Moves time on to the cycle after the instruction's issue.
  void issue(const Instruction& instruction, Unit& unit, const Unit& other);
  void execute(const Instruction& instruction, std::uint32_t q);
  /// Gives how the job ends, if it does.
  std::optional<JobError> branch(const Instruction& instruction);

  std::uint32_t butterflies_;
  StreamUnit stream_;
  std::array<Polynomial, 8> rows_{};
  std::array<Polynomial, 2> ys_{}, handovers_{};
  State at_;
};

}  // namespace pqvp::ntt
