#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "models/memory/memory.hpp"
#include "models/peripherals/traffic.hpp"
#include "platforms/devices/accelerator.hpp"
#include "platforms/devices/native_driver.hpp"

namespace pqvp::test {

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::uint32_t ram_base = 0x8000'0000;
inline constexpr std::uint32_t unmapped = 0x6000'0000;
inline constexpr std::array all_fidelities{Fidelity::lt, Fidelity::at, Fidelity::rtl};

struct RigConfig {
  std::uint64_t bus_hertz = 250'000'000;
  std::uint64_t core_hertz = 250'000'000;
  BusConfig bus;
  Memory::Config memory{.size = 1U << 20U};
  Traffic::Config traffic;
  AcceleratorConfig accelerator{.block = {.clock = "core"}};
  std::int64_t quantum_ns = 1000;
};

/// What a test's program works with: one accelerator, with its driver open.
struct Session {
  NativeDriver& native;
  pqvp_accelerator* driver;
  const PlacedAccelerator& placed;
  const Core& core;
  Fidelity ran_as;

  void store(std::uint32_t address, Bytes bytes) const;
  [[nodiscard]] Bytes load(std::uint32_t address, std::size_t size) const;
  /// The hardware's counters for the last job.
  [[nodiscard]] JobCycles cycles() const;
  [[nodiscard]] Fidelity fidelity() const { return ran_as; }
  /// For failure messages. SCOPED_TRACE cannot serve: programs interleave on one thread.
  [[nodiscard]] std::string at() const { return "at " + name_of(fidelity()); }
};

/// Platforms side by side in one simulation, with a protocol checker on every link.
class Rigs {
 public:
  using Program = std::function<void(const Session&)>;
  using CoreFactory = std::function<std::unique_ptr<Core>()>;

  void add(RigConfig config, Fidelity fidelity, const CoreFactory& make_core,
           const Program& program);
  void add_each_fidelity(const RigConfig& config, const CoreFactory& make_core,
                         const Program& program);

  /// Fails the test if a program does not reach its end.
  void run();

 private:
  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<std::unique_ptr<Platform>> platforms_;
  std::size_t finished_ = 0;
};

}  // namespace pqvp::test

namespace pqvp {

void PrintTo(const JobCycles& cycles, std::ostream* out);
void PrintTo(const LinkTraffic& traffic, std::ostream* out);

}  // namespace pqvp
