#pragma once

#include "models/accelerators/ntt/isa.hpp"

namespace pqvp::ntt {

/// An instruction's polynomials; null where it has none.
struct Operands {
  Polynomial* d;
  const Polynomial *a, *b, *c;
  Polynomial* twin;
};

/// The arithmetic unit: does an instruction, and gives its cycles.
Cycles calculate(const Instruction& instruction, const Operands& on, std::uint32_t q,
                 std::uint32_t butterflies);

}  // namespace pqvp::ntt
