#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/accelerators/services.h"
#include "models/accelerators/shell/process.hpp"

namespace pqvp {

/// What a core works on. Each buffer is as long as its descriptor says, holds the bytes as they lie
/// in memory, and is aligned for any scalar type. An input fills as the core takes its words.
struct Job {
  std::uint32_t command = 0;
  std::array<std::span<const std::uint8_t>, input_streams> in;
  std::span<std::uint8_t> out;
};

struct StreamShape {
  std::string operand;  ///< its name in results
  /// What the core takes or gives in one cycle; 0 if it has no such stream. A stream's last word
  /// may be partial: the core takes it padded with zeros, and gives it with a tail that is dropped.
  std::uint32_t word_bytes = 0;
};

/// The SystemVerilog module that is this core, with the ports listed in docs/designs/shell.md.
struct CoreRtl {
  std::string module;
  /// Packages first. A relative name starts beside its plug-in, or else at rtl-bridge/rtl.
  std::vector<std::string> files;
  std::map<std::string, std::int64_t> parameters;
};

/// Something that a core counts in each job, such as the reads of one of its RAMs.
struct CoreCounter {
  std::string name;  ///< in results, below the device's; may be dotted
  std::string unit;
  std::string help;
};

inline constexpr std::size_t max_core_counters = 32;

struct CoreDescription {
  std::uint16_t design = 0;  ///< the DESIGN field of the ID register
  std::array<StreamShape, stream_count> streams;
  CoreRtl rtl;
  std::vector<CoreCounter> counters;  ///< with any, the RTL has the port events_o
  /// In words, if its figures are given and follow from no design; else empty.
  std::string assumptions;
  /// Of such a core: those of luts, flip_flops, dsps and rams that are given.
  std::map<std::string, std::int64_t> assumed_area;
};

/// The model of an accelerator's datapath and control. It knows nothing of buses or time.
class Core {
 public:
  Core() = default;
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  [[nodiscard]] virtual CoreDescription describe() const = 0;

  /// What workloads may ask of it.
  [[nodiscard]] virtual pqvp_services services() const { return {}; }

  virtual Process run(Job job) = 0;

  /// Shifts zeros through all storage. It uses no stream.
  virtual Process zeroize() = 0;

  /// One count for each of the description's counters, of the job that has just run and no other.
  /// The shell asks only after `run` has ended without error.
  [[nodiscard]] virtual std::span<const std::uint32_t> counters() const { return {}; }

  /// After a soft reset or any failed job: drops whatever one job leaves for the next.
  virtual void forget() {}
};

}  // namespace pqvp
