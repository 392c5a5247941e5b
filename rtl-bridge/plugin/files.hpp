#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pqvp {

/// The whole of a regular file, or nothing if it cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& file);

/// The whole of a user's file of up to 64 MiB. Throws an InputError for `key`, which for a larger
/// one ends with `way_out`.
std::string read_input(const std::string& key, const std::filesystem::path& file,
                       std::string_view way_out);

/// Makes the file's folder if need be. Throws a filesystem_error.
void write_file(const std::filesystem::path& file, std::string_view contents);

std::vector<std::string> split_lines(const std::string& text);

/// 32 hexadecimal digits that stand for a sequence of texts.
std::string digest(const std::vector<std::string>& texts);

}  // namespace pqvp
