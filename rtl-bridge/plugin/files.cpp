#include "rtl-bridge/plugin/files.hpp"

#include <fmt/format.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <cerrno>
#include <fstream>
#include <sstream>

#include "models/kernel/input_error.hpp"

namespace pqvp {

namespace fs = std::filesystem;

std::optional<std::string> read_file(const fs::path& file) {
  std::error_code error;
  const auto size = fs::file_size(file, error);
  if (error) return std::nullopt;
  std::string contents(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(contents.data(), std::ssize(contents))) return std::nullopt;
  return contents;
}

std::string read_input(const std::string& key, const fs::path& file, std::string_view way_out) {
  constexpr std::uintmax_t most_mib = 64;
  const auto refusal = [&](const std::string& problem) {
    return InputError(key, fmt::format("is {}, which {}", file.string(), problem));
  };
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (fs::is_directory(status)) throw refusal("is a folder; name a file");
  if (fs::is_other(status)) throw refusal("is a pipe or a device; save its bytes in a file");
  const auto size = fs::file_size(file, error);
  if (!error) {
    if (size > most_mib << 20U)
      throw refusal(fmt::format("has over {} MiB; {}", most_mib, way_out));
    if (auto contents = read_file(file)) return std::move(*contents);
    error.assign(errno, std::generic_category());
  }
  throw refusal(
      fmt::format("cannot be read ({}); check the path and its permissions", error.message()));
}

void write_file(const fs::path& file, std::string_view contents) {
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  stream << contents;
  stream.close();
  if (!stream) throw fs::filesystem_error("cannot write", file, {errno, std::generic_category()});
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string digest(const std::vector<std::string>& texts) {
  std::string joined;
  for (const auto& text : texts) joined.append(std::to_string(text.size()) + ':').append(text);
  const boost::uuids::name_generator_sha1 sha1(boost::uuids::ns::oid());
  std::string digits;
  for (const auto byte : sha1(joined.data(), joined.size())) digits += fmt::format("{:02x}", byte);
  return digits;
}

}  // namespace pqvp
