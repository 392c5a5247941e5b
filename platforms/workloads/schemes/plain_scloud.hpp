#pragma once

#include <functional>

#include "platforms/workloads/schemes/operation.hpp"

namespace pqvp::schemes {

/// Scloud+ on whole matrices, as its definition reads, to check models/crypto/scloud against. They
/// share only the table of levels, the Keccak permutation and AES: keep it so.
///
/// It gives the outputs of an operation of any Scloud+ scheme. `draw` gives so many random bytes.
FieldValues plain_scloud(const pqvp_scheme& scheme, Operation operation, const FieldValues& inputs,
                         const std::function<Bytes(std::size_t)>& draw);

}  // namespace pqvp::schemes
