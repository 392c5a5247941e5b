#pragma once

#include <filesystem>
#include <string>

namespace pqvp {

/// Writes the files of embedded/, which every plug-in is built with. The simulator carries them so
/// that it works without its checkout.
void write_embedded_files(const std::filesystem::path& folder);
std::string embedded_digest();

}  // namespace pqvp
