#pragma once

#include <array>
#include <cstdint>

#include "models/crypto/scloud/scloud.h"

namespace pqvp::scloud {

using Level = pqvp_scloud_level;

/// Bits 7:0 of a command.
enum class Operation : std::uint8_t {
  pke_keygen = 1,
  pke_encrypt,
  pke_decrypt,
  keygen,
  encaps,
  decaps
};

inline constexpr std::uint32_t block_side = PQVP_SCLOUD_BLOCK;

/// What the core counts, in the order of events_t in pqvp_scloud_pkg. A RAM's access is one word of
/// one bank.
enum Event : std::uint8_t {
  ram_s_reads,
  ram_s_writes,
  ram_b_reads,
  ram_b_writes,
  ram_c_reads,
  ram_c_writes,
  permutations,
  block_products,
  sampler_steps,
  noise_blocks,
  encoder_cycles,
  decoder_cycles,
  event_count
};

using Events = std::array<std::uint32_t, event_count>;

}  // namespace pqvp::scloud
