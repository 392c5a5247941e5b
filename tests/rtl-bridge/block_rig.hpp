#pragma once

#include <optional>

#include "platforms/devices/memory.hpp"
#include "platforms/devices/native_driver.hpp"
#include "platforms/devices/rtl.hpp"
#include "tests/rtl-bridge/fixtures.hpp"

namespace pqvp {

/// A user's block called `dut` and a memory, with a protocol checker on every link.
class BlockRig {
 public:
  static constexpr std::uint64_t ram_base = 0x8000'0000;
  static constexpr std::uint64_t ram_bytes = 0x4000;
  static constexpr std::int64_t stall_timeout = 2000;

  struct Options {
    BusConfig bus;
    std::optional<std::uint64_t> own_hertz;  ///< else it is on the bus's clock, of 250 MHz
    std::filesystem::path trace_dir;
  };

  BlockRig(const RtlManifest& manifest, const Options& options)
      : platform({{"sys", 250'000'000}, {"own", options.own_hertz.value_or(1000)}}, options.bus,
                 {.stall_timeout = stall_timeout, .check_protocol = true}, options.trace_dir) {
    setenv("PQVP_CACHE", PQVP_TEST_CACHE, 0);
    wire_memory(platform, "ram", ram_base, {.size = ram_bytes});
    placed =
        &wire_rtl(platform, "dut", manifest, {.clock = options.own_hertz ? "own" : "sys"}, 4096);
    dut = dynamic_cast<const RtlBlock*>(placed->block);
  }
  explicit BlockRig(const RtlManifest& manifest) : BlockRig(manifest, {}) {}

  /// Simulates until the program ends, and gives "ok" or the failure as "status: message".
  std::string run(const NativeDriver::Program& program) {
    std::string outcome = "the program did not end";
    NativeDriver::wire(platform, *placed, [&](NativeDriver& native) {
      program(native);
      native.synchronise();
      outcome = "ok";
      sc_core::sc_stop();
    });
    try {
      sc_core::sc_start(10, sc_core::SC_MS);
    } catch (const std::exception& thrown) {
      const auto [failure, message] = explain(thrown);
      outcome = std::string(status_name(failure)) + ": " + message;
    }
    return outcome;
  }

  Platform platform;
  const PlacedBlock* placed = nullptr;
  const RtlBlock* dut = nullptr;
};

}  // namespace pqvp
