#pragma once

#include <functional>
#include <span>

#include "platforms/firmware/programs/backends/scheme_driver.h"
#include "platforms/workloads/schemes/operation.hpp"

namespace pqvp::schemes {

/// The place in pqvp_scheme_drivers of the one that a descriptor names. Throws an InputError.
std::int32_t driver_of(const pqvp_scheme_service& service);

/// What a core's driver does for one operation, found by running it on the host.
class DriverJobs {
 public:
  /// `place` finds room in memory for bytes that a job reads, and gives their address.
  DriverJobs(const pqvp_scheme_service& service, const pqvp_scheme& scheme, Operation operation,
             std::function<std::uint32_t(std::span<const std::uint8_t>)> place);

  /// Adds the operation's own jobs to those that prepare for it.
  void operate(pqvp_field_buffers& at) { driver_.operate(&device_, prepared_, operation_, &at); }

  std::vector<pqvp_job> jobs;
  std::function<std::uint32_t(std::span<const std::uint8_t>)> place_constant;

 private:
  const pqvp_scheme_driver& driver_;
  Operation operation_;
  pqvp_accelerator device_{.io = {.context = this}};
  const void* prepared_;
};

}  // namespace pqvp::schemes
