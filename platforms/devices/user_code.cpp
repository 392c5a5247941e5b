#include "platforms/devices/user_code.hpp"

#include <fmt/format.h>

#include "rtl-bridge/plugin/files.hpp"
#include "rtl-bridge/plugin/reads.hpp"

namespace pqvp {

std::filesystem::path data_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/pqvp";
}

std::filesystem::path UserCode::build(const std::function<void(const std::string&)>& refuse) const {
  const Cache cache = Cache::of_user();
  const Sources sources({.top = "your code", .files = {file}});
  const std::string key = digest({compiler.identity, stamp_of_tool("/proc/self/exe"),
                                  sources.digest_listed(), digest(options)});
  const auto entry = [](const std::string& hash) { return fmt::format("models/{}.so", hash); };
  Reads reads(cache, sources, key);
  const auto compile = [&](const Workspace& workspace) {
    fmt::print(stderr, "pqvp: building {}, once for each change to it\n", file);
    const std::filesystem::path& folder = workspace.folder();
    std::filesystem::create_directory_symlink(data_folder() / "kit", folder / "pqvp");
    std::vector<std::string> arguments = options;
    arguments.insert(arguments.end(), {"-O2", "-o", "product", "-iquote", "pqvp"});
    std::ranges::copy(sources.stage_c(folder), std::back_inserter(arguments));
    if (const auto printed = reads.run({compiler.program, reader, false}, arguments, folder)) {
      refuse(sources.with_real_paths(*printed));
    }
    return read_file(folder / "product").value();
  };
  return cache.root() / entry(reads.obtain(key, entry, compile));
}

}  // namespace pqvp
