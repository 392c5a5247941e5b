#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rtl-bridge/plugin/pin.hpp"

namespace pqvp {

enum class Direction { input, output, inout };

std::string_view name_of(Direction direction);

/// A port of a design's top that is a vector of bits.
struct RtlPort {
  std::string name;
  Direction direction = Direction::input;
  unsigned width = 0;
  unsigned lowest_bit = 0;  ///< of its declared range, if that descends
  bool has_edges = false;   ///< some process waits for one of them
  std::string undriven;     ///< the compiler's complaint, if it has one

  // Of a running design.
  bool has_default = false;  ///< an input that keeps a value of its own until it is bound
  Pin pin;
  Pin unknown;  ///< of a VHDL output: high while any bit is neither 0 nor 1
  enum class Use { none, tied, bound };
  mutable Use use = Use::none;
};

/// What a compiler tells of a design.
struct Outline {
  std::vector<RtlPort> ports;
  /// "PORT at FILE:LINE", for each input of an inner instance that has nothing on it.
  std::vector<std::string> open_inputs;

  /// A line for each of those, with tabs between a port's fields.
  [[nodiscard]] std::string text() const;
  static Outline parse(const std::string& text);

  /// The inputs that the design is taken to need a clock on.
  [[nodiscard]] static bool is_clock(const RtlPort& port);
};

}  // namespace pqvp
