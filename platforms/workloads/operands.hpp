#pragma once

#include <cstdint>
#include <vector>

#include "models/crypto/ring.h"
#include "models/kernel/random.hpp"

namespace pqvp {

/// small * large + addend, x^0 first.
struct Operands {
  const pqvp_ring* ring = nullptr;
  std::vector<std::int8_t> small;
  std::vector<std::uint16_t> large;
  std::vector<std::uint16_t> addend;  ///< empty for a multiplier that takes none
};

/// For the functions of layout.h. A user's driver takes plain arrays, which is how a ring's
/// operands lie unless they are bits or bytes.
inline pqvp_ring as_laid_out(pqvp_ring ring, bool for_a_driver) {
  if (for_a_driver) {
    ring.small_min = -1;
    ring.q = UINT16_MAX;
  }
  return ring;
}

/// Every coefficient is uniform over its range.
Operands random_operands(const pqvp_ring& ring, Random& random);

/// Operands that strain accumulators, reducers and the ring's feedback. They run through a few
/// kinds as `kind` counts up; the first is all at the top of their ranges.
Operands extreme_operands(const pqvp_ring& ring, Random& random, std::int64_t kind);

}  // namespace pqvp
