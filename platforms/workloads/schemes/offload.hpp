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
};

/// What runs where. The names are those of devices, and empty for none.
struct Offload {
  const pqvp_scheme* scheme = nullptr;
  std::string device;
  pqvp_services used{};  ///< of that device, either `product` or `scheme`
  std::string hasher;

  [[nodiscard]] bool multiplies() const { return used.product.rings != 0; }
  [[nodiscard]] bool is_whole() const { return used.scheme.schemes != 0; }
  [[nodiscard]] bool uses_any() const { return !device.empty() || !hasher.empty(); }
};

/// Also makes a device's `ring` or `scheme` follow the workload's. Throws an InputError, with a
/// full key, if the platform cannot do what is asked.
Offload choose_offload(const pqvp_scheme_kind& kind, const OffloadOptions& options,
                       std::span<const DeviceSettings> devices);

}  // namespace pqvp::schemes
