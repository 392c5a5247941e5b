#include "platforms/sim/inputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/input_log.hpp"
#include "rtl-bridge/plugin/plugin.hpp"

namespace pqvp {
namespace {

template <typename Action>
void as_far_as_it_goes(Action action) {
  try {
    action();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the run will say what is wrong
  }
}

}  // namespace

std::istringstream take_input_settings(std::istream& json) {
  using Json = nlohmann::ordered_json;
  std::string text(std::istreambuf_iterator<char>(json), {});
  // Configuration is the one to say what is wrong with a malformed one.
  const Json root = Json::parse(text, nullptr, false);
  const auto setting = [&](const char* place) {
    const Json::json_pointer pointer(place);
    return root.contains(pointer) && root[pointer].is_string() ? root[pointer].get<std::string>()
                                                               : "";
  };
  InputLog::of_process().configure({.file = setting("/inputs/log"),
                                    .root = setting("/inputs/root"),
                                    .folder = setting("/inputs/folder"),
                                    .output = setting("/workload/output")});
  return std::istringstream(std::move(text));
}

void check_output_was_no_input() {
  if (!InputLog::of_process().output_was_opened()) return;
  throw InputError("workload.output", "is an input of this run; choose another name");
}

void survey_inputs(const Configuration& configuration, std::span<const std::string> devices) {
  for (const auto& named : configuration.devices) {
    if (std::ranges::count(devices, named.name) == 0) continue;
    as_far_as_it_goes([&] {
      if (const auto design = named.device->rtl(configuration.bus)) Plugin::survey(*design);
    });
  }
}

void become_watched(const Watch& watch, const std::vector<std::string>& command) {
  auto line = watch.around(command);
  std::vector<char*> words(line.size() + 1);
  std::ranges::transform(line, words.begin(), [](std::string& word) { return word.data(); });
  ::execv(words[0], words.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + line[0]);
}

}  // namespace pqvp
