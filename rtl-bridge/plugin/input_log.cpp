#include "rtl-bridge/plugin/input_log.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <fstream>
#include <stdexcept>

namespace pqvp {

namespace fs = std::filesystem;

InputLog& InputLog::of_process() {
  static InputLog log;
  return log;
}

fs::path InputLog::folder() const { return root().empty() ? fs::current_path() : settings_.folder; }

fs::path InputLog::locate(const std::string& name) const {
  return root().empty() ? name : root() + (settings_.folder / name).string();
}

std::string InputLog::stamp_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) return {};
  return fmt::format("{},{},{}", status.st_ino, status.st_size,
                     (status.st_mtim.tv_sec * 1'000'000'000) + status.st_mtim.tv_nsec);
}

void InputLog::note(const std::string& name, const std::string& stamp) {
  const auto [last, is_new] = stamps_.try_emplace(name, stamp);
  if (!is_new && last->second == stamp) return;
  last->second = stamp;
  if (settings_.file.empty()) return;
  std::ofstream log(settings_.file, std::ios::app | std::ios::binary);
  if (!(log << stamp << ' ' << name << '\0' << std::flush)) {
    throw std::runtime_error("cannot write " + settings_.file.string());
  }
}

const char* InputLog::opening(const std::string& name, std::string_view mode) {
  opened_ = name;
  const fs::path normal = fs::path(name).lexically_normal();
  if (mode.starts_with('w')) written_.insert(normal);
  // Verilator's writer of waves reads /proc.
  const bool is_no_input =
      mode == "a" || mode == "ab" || name.starts_with("/dev/") || name.starts_with("/proc/");
  if (name.empty() || is_no_input || written_.contains(normal)) return opened_.c_str();
  opened_ = locate(name);
  note(name, stamp_of(opened_));
  std::error_code missing;
  output_was_opened_ |= fs::equivalent(opened_, settings_.output, missing);
  return output_was_opened_ ? nullptr : opened_.c_str();
}

std::vector<std::string> InputLog::found() const {
  std::vector<std::string> names;
  for (const auto& [name, stamp] : stamps_) {
    if (!stamp.empty()) names.push_back(name);
  }
  return names;
}

}  // namespace pqvp
