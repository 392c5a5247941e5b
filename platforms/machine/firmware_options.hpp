#pragma once

#include <optional>
#include <string>

#include "models/kernel/parameters.hpp"

namespace pqvp {

struct FirmwareOptions {
  bool strict = false;
  bool allow_misuse = false;
  int gdb = -1;
  bool check_stack = true;
  /// What the UART and semihosting's console receive, in place of standard input.
  std::optional<std::string> input;
  std::string folder;  ///< of semihosted files; empty for none

  /// Those that every workload with firmware has.
  void declare(Parameters& p) {
    p.boolean("strict", strict,
              "Whether the run stops at the first misuse of a device, and fails.");
    p.boolean("allow_misuse", allow_misuse,
              "Whether firmware may misuse a device on purpose, and still pass.");
    p.integer("gdb", gdb, {-1, 65535}, "",
              "Port on which the CPU waits for GDB: 0 for any free one, -1 for none.");
  }
};

}  // namespace pqvp
