#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pqvp {

/// One step of the `registers` workload. An operation uses only the fields that concern it.
struct ScriptStep {
  enum class Operation { write, read, poll, wait_irq, wait, fill, check };

  Operation operation = Operation::read;
  std::string place;  ///< file and line
  std::uint32_t offset = 0;
  std::uint32_t value = 0;
  std::uint32_t mask = UINT32_MAX;
  std::optional<std::uint32_t> expected;
  std::int64_t nanoseconds = 0;  ///< of a wait, or a timeout
  /// Memory from `address` on holds `pattern`, `repeat` times.
  std::uint64_t address = 0;
  std::vector<std::uint8_t> pattern;
  std::uint64_t repeat = 1;
};

using Script = std::vector<ScriptStep>;

}  // namespace pqvp
