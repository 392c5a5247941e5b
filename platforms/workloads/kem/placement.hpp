#pragma once

#include <string>

#include "models/crypto/kem/kem.h"
#include "platforms/workloads/workload.hpp"

namespace pqvp::kem {

/// The value of `scheme` that leaves the choice to the platform.
inline constexpr const char* any_scheme = "auto";

/// The parameters that say what is to run where.
struct Wishes {
  std::string scheme = any_scheme;
  std::string device;
  bool offload = true;
  bool offload_products = true;
  bool offload_hashing = true;
};

/// What runs where. The names are those of devices, and empty for none.
struct Places {
  enum class Kind : std::uint8_t { software, multiplier, coprocessor, scloud_core };

  const pqvp_kem* kem = nullptr;
  Kind kind = Kind::software;
  std::string device;
  std::uint32_t longest_sum = 1;
  std::string keccak;

  [[nodiscard]] bool offloads() const { return !device.empty() || !keccak.empty(); }
};

/// Also makes a multiplier's ring follow the scheme. Throws an InputError, with a full key, if the
/// platform cannot do what is wished.
Places place(const Wishes& wishes, std::span<const DeviceSettings> devices);

}  // namespace pqvp::kem
