#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/accelerators/shell/core.hpp"
#include "rtl-bridge/runner/core_probe.hpp"

namespace pqvp {

/// The first point at which a core's RTL does something else than its model.
struct Departure {
  std::int64_t job = 0;    ///< of those that were started, zeroize included
  std::int64_t cycle = 0;  ///< in which the core advances, from the job's first
  std::int64_t word = 0;   ///< of `stream`, or of the output if that is empty
  std::string stream;
  std::string what;  ///< data, take, give, phase, end or error
  std::string expected;
  std::string got;

  [[nodiscard]] std::string sentence() const;
};

/// Runs a core's model in lockstep with its RTL, on the very words that the RTL takes.
///
/// It needs a shell that was built with PQVP_PROBE.
class CoreShadow {
 public:
  /// Throws an InputError if a data port of the settled RTL is not as wide as the model's word.
  CoreShadow(Core& model, const RtlInstance& rtl);

  /// Call in every clocked cycle, before the rising edge, until it gives a departure.
  std::optional<Departure> sample();

 private:
  struct Stream {
    StreamShape shape;
    Pin pin;
    std::vector<std::uint8_t> bytes;
    std::int64_t moved = 0;

    /// The next word, cut short at the stream's end.
    [[nodiscard]] std::span<std::uint8_t> word();
  };

  void start();
  /// Goes on to the model's next step that has a cycle left.
  void settle();
  [[nodiscard]] bool moves(std::size_t stream) const;
  std::optional<Departure> follow();
  std::optional<Departure> move_words();
  [[nodiscard]] Departure departure(const std::string& what, std::string expected, std::string got,
                                    std::optional<std::size_t> stream = {}) const;

  Core& model_;
  CoreProbe probe_;
  std::array<Stream, stream_count> streams_;

  Process process_;
  const Step* step_ = nullptr;  ///< null between jobs
  std::int64_t position_ = 0;
  std::int64_t job_ = -1;
  std::int64_t cycle_ = 0;
};

}  // namespace pqvp
