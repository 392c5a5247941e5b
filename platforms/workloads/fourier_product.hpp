#pragma once

#include <span>

#include "platforms/workloads/operands.hpp"

namespace pqvp {

/// sum += small * large, by a Fourier transform in doubles. It checks products, so it shares
/// neither method nor code with the models' `pqvp_ring_multiply`.
///
/// It is exact: no coefficient over the integers reaches 2^28, and the transform's rounding errors
/// stay below 2^-10.
void add_fourier_product(std::span<std::uint16_t> sum, const Operands& operands);

}  // namespace pqvp
