#pragma once

#include <cstring>

#include "models/accelerators/coprocessor/coprocessor.hpp"
#include "platforms/firmware/drivers/pqvp_coprocessor.h"
#include "tests/models/accelerators/keccak/agreement.hpp"

namespace pqvp::test {

inline Rigs::CoreFactory coprocessor_with(std::uint32_t v = 64) {
  return [v] { return std::make_unique<Coprocessor>(Coprocessor::Config{v}); };
}

inline Bytes bytes_of(std::span<const std::uint64_t> words) {
  Bytes bytes(words.size_bytes());
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

}  // namespace pqvp::test
