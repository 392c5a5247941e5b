#pragma once

#include <string>

#include "platforms/workloads/schemes/operation.hpp"
#include "platforms/workloads/workload.hpp"

namespace pqvp::schemes {

/// The value of `scheme` that leaves the choice to the platform.
inline constexpr const char* any_scheme = "auto";

/// The parameters that say what is to run where.
struct OffloadOptions {
  std::string scheme = any_scheme;
  std::string device;
  bool offload = true;
  bool offload_products = true;
  bool offload_hashing = true;
  bool prehashes = false;  ///< so the CPU may need hashes even beside a core for the whole scheme
};

/// What runs where. The names are those of devices, and empty for none.
struct Offload {
  const pqvp_scheme* scheme = nullptr;
  std::string device;
  pqvp_services used{};  ///< of that device, either `product` or `scheme`
  std::string hasher;
  bool hasher_takes_parts = false;

  [[nodiscard]] bool multiplies() const { return used.product.rings != 0; }
  [[nodiscard]] bool is_whole() const { return used.scheme.schemes != 0; }
  /// The CPU must copy a message behind the key's hash, for the hasher to take them as one.
  [[nodiscard]] bool joins_parts() const {
    return signs(*scheme->kind) && !is_whole() && !hasher.empty() && !hasher_takes_parts;
  }
  [[nodiscard]] bool uses_any() const { return !device.empty() || !hasher.empty(); }
};

/// The core's usual scheme if that is of the kind, else the kind's usual one, else the first that
/// it runs. Null if it runs none of the kind.
const pqvp_scheme* usual_scheme_of(const pqvp_scheme_service& core, const pqvp_scheme_kind& kind);

/// Also makes a device's `ring` or `scheme` follow the workload's. Throws an InputError, with a
/// full key, if the platform cannot do what is asked.
Offload choose_offload(const pqvp_scheme_kind& kind, const OffloadOptions& options,
                       std::span<const DeviceSettings> devices);

}  // namespace pqvp::schemes
