#include "platforms/sim/plugins.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>

#include <algorithm>
#define BOOST_DLL_USE_STD_FS
#include <boost/dll/shared_library.hpp>
#include <set>

#include "models/kernel/input_error.hpp"
#include "platforms/devices/device.hpp"
#include "platforms/devices/user_code.hpp"
#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view mark = plugin_mark;
static_assert(mark.ends_with(" " PQVP_VERSION), "design.hpp names another version");

/// Those that are loaded, or being loaded. They are asked for until the process ends.
std::set<std::string>& objects() {
  static auto& paths = *new std::set<std::string>;
  return paths;
}

[[noreturn]] void refuse(const std::string& file, const std::string& problem) {
  throw InputError("plugins", fmt::format("has {}, {}", file, problem));
}

fs::path built(const std::string& file) {
  const UserCode code{
      file, Compiler::find(), "cc1plus", {"-std=c++20", "-shared", "-fPIC", "-fvisibility=hidden"}};
  return code.build(
      [&](const std::string& printed) { refuse(file, "which does not compile:\n" + printed); });
}

/// Loading it would run its code against types that may have changed.
void check_version(const std::string& file, const std::string& contents) {
  const std::string_view words = mark.substr(0, mark.rfind(' ') + 1);
  const std::size_t at = contents.find(words);
  if (at == std::string::npos) {
    refuse(file,
           "which is no plug-in for pqvp; name a .cpp that includes "
           "models/accelerators/design.hpp, or a shared object built from one");
  }
  const std::string version(contents.c_str() + at + words.size());
  if (version == PQVP_VERSION) return;
  refuse(file, fmt::format("which was built for pqvp {}, but this is {}; build it again",
                           version.substr(0, 20), PQVP_VERSION));
}

bool is_type_name(const std::string& name) {
  return !name.empty() &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
}

void add_type(Design design) {
  const std::string file = design.plugin;
  const std::string name = design.name;
  if (!is_type_name(name) || std::ranges::count(device_types(), name, &DeviceType::name) != 0) {
    refuse(file, fmt::format("which registers \"{}\"; choose a name that no other type has, of "
                             "lower-case letters, digits, _ and -",
                             name));
  }
  add_device_type(std::move(design));
  Parameters parameters;
  device_types().back().make()->declare(parameters);
  for (std::set<std::string> seen{"type"}; const Parameter& each : parameters.list()) {
    if (is_type_name(each.name) && seen.insert(each.name).second) continue;
    refuse(file, fmt::format("whose {} has a parameter \"{}\"; choose a lower-case name that "
                             "neither it nor the shell has already",
                             name, each.name));
  }
  try {
    std::ignore = device_types().back().make()->make_core();
  } catch (const InputError& error) {
    refuse(file, fmt::format("whose {} fails with its default parameters: {} {}", name, error.key(),
                             error.what()));
  }
}

}  // namespace

std::map<std::string, std::string> load_plugins(const std::vector<std::string>& files) {
  std::ignore = device_types();  // ours, which are not to be taken for a plug-in's
  std::map<std::string, std::string> hashes;
  for (const std::string& file : files) {
    const auto given = read_file(file);
    if (!given) refuse(file, "which cannot be read; check its path");
    const fs::path object = given->starts_with("\177ELF") ? fs::absolute(file) : built(file);
    const std::string code = read_file(object).value_or("");
    check_version(file, code);
    hashes[file] = digest({code});
    // The designs' code is needed until the process ends.
    static auto& libraries = *new std::vector<boost::dll::shared_library>;
    objects().insert(object);
    try {
      libraries.emplace_back(object, boost::dll::load_mode::rtld_now);
    } catch (const std::exception& error) {
      refuse(
          file,
          fmt::format(
              "which cannot be loaded ({}); a source is built alone, so include all that it calls",
              error.what()));
    }
    auto designs = take_new_designs();
    if (designs.empty())
      refuse(file, "which adds no design; give it a pqvp::Registration, or list it only once");
    for (Design& design : designs) {
      design.plugin = file;
      add_type(std::move(design));
    }
  }
  return hashes;
}

bool is_called_by_a_plugin() {
  if (objects().empty()) return false;
  std::array<void*, 64> callers{};
  const int count = backtrace(callers.data(), callers.size());
  return std::any_of(callers.begin(), callers.begin() + count, [](const void* caller) {
    Dl_info found;
    return dladdr(caller, &found) != 0 && objects().contains(found.dli_fname);
  });
}

}  // namespace pqvp
