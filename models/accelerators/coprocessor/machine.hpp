#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/accelerators/coprocessor/isa.hpp"

namespace pqvp::coprocessor {

/// What instructions do to the data RAM, the multiplier's sum and the verify flag.
class Machine {
 public:
  /// Of the data RAM, as bytes in the order of the bus.
  std::span<std::uint8_t> words(std::uint32_t first, std::uint32_t count) {
    return std::span(ram_).subspan(first * word_bytes, count * word_bytes);
  }

  /// A program begins with no sum and a clear flag.
  void begin_run() { holds_sum_ = differ_ = false; }
  [[nodiscard]] bool holds_sum() const { return holds_sum_; }

  /// Executes a legal instruction. False if a coefficient that must be small was not.
  bool execute(const Instruction& instruction);

 private:
  using Polynomial = std::array<std::uint16_t, coefficients>;

  Polynomial load(std::uint32_t address, std::uint32_t bits);
  /// Takes each coefficient modulo 2^bits.
  void store(std::uint32_t address, std::uint32_t bits, const Polynomial& polynomial);
  /// d[i] = function(a[i], b[i]), with the widths that follow from the instruction's extents.
  template <typename Function>
  void transform(const Instruction& instruction, Function function);
  bool multiply(const Instruction& instruction);
  bool narrow(const Instruction& instruction);

  std::vector<std::uint8_t> ram_ = std::vector<std::uint8_t>(data_words * word_bytes);
  Polynomial sum_{};
  bool holds_sum_ = false;
  bool differ_ = false;
};

}  // namespace pqvp::coprocessor
