#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "models/kernel/input_error.hpp"

/// Feeds any bytes to one of our parsers, and checks what must hold for all of them.
namespace pqvp::fuzz {

struct Target {
  std::string_view name;
  /// Whether the parser took the input. Any exception is a finding.
  bool (*run)(std::string_view input);
  /// Inputs that it takes, for the fuzzer to start from.
  std::vector<std::string> (*seeds)();
};

extern const Target assembler_target, elf_target, gdb_target, kem_jobs_target, operands_target;
inline constexpr std::array targets{&assembler_target, &elf_target, &gdb_target, &kem_jobs_target,
                                    &operands_target};

/// Throws a logic_error unless `holds`.
void require(bool holds, std::string_view property);

/// A refusal names `place`, and is short and free of control characters but for line ends.
void require_clear(const InputError& refusal, std::string_view place);

/// Writes a file in a folder that lasts as long as the process.
std::filesystem::path scratch_file(const std::string& name, std::string_view contents);

}  // namespace pqvp::fuzz
