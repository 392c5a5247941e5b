#pragma once

#include <functional>

#include "platforms/workloads/kem/operation.hpp"

namespace pqvp::kem {

/// Scloud+ on whole matrices, as its definition reads, to check models/crypto/scloud against. They
/// share only the table of levels, the Keccak permutation and AES: keep it so.
///
/// It gives the outputs of an operation of any Scloud+ scheme. `draw` gives so many random bytes.
Values plain_scloud(const pqvp_kem& kem, Operation operation, const Values& inputs,
                    const std::function<Bytes(std::size_t)>& draw);

}  // namespace pqvp::kem
