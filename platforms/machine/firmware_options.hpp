#pragma once

#include <string>

#include "models/kernel/parameters.hpp"

namespace pqvp {

struct FirmwareOptions {
  bool strict = false;
  int gdb = -1;
  std::string input;   ///< what the UART and semihosting's console receive
  std::string folder;  ///< of semihosted files; empty for none

  /// Those that every workload with firmware has.
  void declare(Parameters& p) {
    p.boolean("strict", strict, "Whether a driver's misuse of a device ends the run.");
    p.integer("gdb", gdb, {-1, 65535}, "",
              "Port on which the CPU waits for GDB: 0 for any free one, -1 for none.");
  }
};

}  // namespace pqvp
