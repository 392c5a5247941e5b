#pragma once

#include <vector>

#include "models/accelerators/scloud/work.hpp"
#include "models/accelerators/shell/step.hpp"

namespace pqvp::scloud {

inline constexpr std::size_t key_stream = 0;
inline constexpr std::size_t ciphertext_stream = 1;
inline constexpr std::size_t seed_stream = 2;
inline constexpr std::uint32_t word_bytes = 8;

/// What pqvp_scloud_mover does for one operation: a step for each field of the packed formats.
struct Transfer {
  Transfer(const Level& level, Operation operation);

  std::vector<Step> loads;
  std::vector<Step> stores;
  std::array<std::size_t, stream_count> bytes{};
  Events events{};
};

}  // namespace pqvp::scloud
