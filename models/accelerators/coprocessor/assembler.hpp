#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

/// The assembler. docs/designs/copma-coprocessor.md gives its language and its limits.
namespace pqvp::coprocessor {

struct Program {
  std::vector<std::uint64_t> words;
  std::map<std::string, std::int64_t> exports;  ///< by name in upper case
  std::vector<std::filesystem::path> included;
};

/// Each of `definitions` is `NAME=VALUE`, read as a line before the file's first.
/// Throws an InputError whose message begins with the file and the line.
Program assemble(const std::filesystem::path& file,
                 const std::vector<std::string>& definitions = {});

/// The bytes that a job loads.
std::string to_binary(const Program& program);

/// A C header with the words as the array `name`, and each export as a macro `NAME_EXPORT`.
/// Throws an InputError if `name` is not an identifier.
std::string to_c_header(const Program& program, const std::string& name);

}  // namespace pqvp::coprocessor
