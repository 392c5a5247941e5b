#pragma once

#include <cstdint>
#include <optional>

namespace pqvp {

struct ShellRegister {
  std::uint32_t offset;
  const char* name;
  bool writable;
};

/// The register that holds the byte at `offset`.
inline std::optional<ShellRegister> shell_register(std::uint32_t offset) {
  static constexpr ShellRegister all[] = {
#include "models/accelerators/shell/generated/pqvp_shell_registers.inc"
  };
  for (const ShellRegister& each : all) {
    if (offset - each.offset < 4) return each;
  }
  return std::nullopt;
}

}  // namespace pqvp
