#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/cpu/csr_file.hpp"
#include "models/cpu/interpreter.hpp"
#include "models/kernel/statistics.hpp"

namespace pqvp {

class Cpu;
class ElfImage;

/// The `firmware` part of a result.
struct FirmwareReport {
  struct Exit {
    std::int64_t code = 0;
    std::string by;
    bool has_code = true;
  };
  /// One kind of misuse of one register in one function, called from one place.
  struct Finding {
    std::string kind;
    double time_ns = 0;
    std::uint32_t pc = 0;
    std::uint32_t ra = 0;
    std::string symbol;
    std::string where;
    std::string message;
    std::int64_t times = 1;
  };
  struct Function {
    std::string name;
    Spent spent;
  };

  /// Takes what the CPU knows.
  FirmwareReport(const ElfImage& image, const Cpu& cpu);

  [[nodiscard]] Statistics statistics() const;

  std::string elf_hash;
  std::optional<Exit> exit;
  std::uint32_t pc = 0;
  std::string symbol;
  std::optional<Trap> trap;
  std::string trap_symbol;
  std::int64_t code_bytes = 0;
  std::int64_t data_bytes = 0;
  std::int64_t stack_bytes = 0;
  bool has_caches = false;
  std::vector<Function> profile;  ///< the costliest first
  std::vector<Finding> findings;
  std::int64_t misuses = 0;
};

}  // namespace pqvp
