#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/kernel/random.hpp"
#include "platforms/devices/platform.hpp"
#include "platforms/firmware/programs/soc/soc_plan.h"
#include "platforms/workloads/shipped_firmware.hpp"

namespace pqvp::soc {

/// Bytes, and where they lie.
struct Datum {
  std::string name;
  std::uint32_t address = 0;
  std::vector<std::uint8_t> bytes;
};

struct Request {
  std::vector<Datum> inputs;
  std::vector<Datum> outputs;  ///< as the host computes them
  unsigned rounds = 0;         ///< if it signs
};

/// What is asked of one pool, again and again, with new inputs in the same buffers.
struct Demand {
  std::string what;  ///< such as "saber encaps"
  std::vector<pqvp_job> jobs;
  std::uint32_t setup_jobs = 0;  ///< the first so many run only once
  std::function<Request(Random&)> draw;
  pqvp_soc_block call{};                ///< of a user's driver, in place of the jobs
  const pqvp_scheme* scheme = nullptr;  ///< if it is for an operation
  /// Requests that a member holds at once. Each has buffers of its own, `stride` bytes further on.
  std::uint32_t slots = 1;
  std::uint32_t stride = 0;
};

struct DemandConfig {
  std::string operation = "auto";
  std::string scheme = "auto";
  std::string saber = "saber";
  std::string scloud = "scloud128";
  std::uint32_t hash_bytes = 4096;
  std::uint32_t message_bytes = 32;

  void declare(Parameters& p);
  /// Throws an InputError if `scheme` lacks `operation`.
  void check() const;
  /// Of those that were set, but are for a device that the platform lacks.
  void warn(std::vector<std::string>& warnings, const Platform& platform) const;
};

/// Takes its buffers from `firmware`.
Demand demand_on(std::span<const PlacedBlock* const> pool, const DemandConfig& config,
                 ShippedFirmware& firmware);

}  // namespace pqvp::soc
