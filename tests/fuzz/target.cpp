#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <fstream>

#include "tests/models/cpu/host/scratch_folder.hpp"

namespace pqvp::fuzz {

void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("broken: " + std::string(property));
}

void require_clear(const InputError& refusal, std::string_view place) {
  const std::string message = refusal.what();
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; };
  require(message.find(place) != std::string::npos, "a refusal names the place: " + message);
  require(message.size() < 4000, "a refusal is short: " + message);
  require(std::ranges::none_of(message, is_control), "a refusal is plain text: " + message);
}

std::filesystem::path scratch_file(const std::string& name, std::string_view contents) {
  static const ScratchFolder folder;
  const auto path = folder.path / name;
  // Some file systems flush a file that is cut and written again.
  std::filesystem::remove(path);
  std::ofstream file(path, std::ios::binary);
  require(static_cast<bool>(file << contents << std::flush), "the scratch file can be written");
  return path;
}

}  // namespace pqvp::fuzz
