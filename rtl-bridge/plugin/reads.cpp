#include "rtl-bridge/plugin/reads.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/embedded/watch.h"
#include "rtl-bridge/plugin/files.hpp"
#include "rtl-bridge/plugin/input_log.hpp"
#include "rtl-bridge/plugin/tools.hpp"
#include "rtl-bridge/plugin/watcher.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;
using std::chrono::system_clock;

constexpr int most_attempts = 3;

std::string record_of(const std::map<std::string, std::string>& digests) {
  std::string record;
  for (const auto& [name, digest] : digests) record.append(name + '\0').append(digest + '\0');
  return record;
}

std::map<std::string, std::string> digests_in(const std::string& record) {
  std::map<std::string, std::string> digests;
  std::istringstream fields(record);
  for (std::string name; std::getline(fields, name, '\0');) {
    std::getline(fields, digests[name], '\0');
  }
  return digests;
}

}  // namespace

Reads::Reads(const Cache& cache, const Sources& sources, std::string key)
    : cache_(cache), sources_(sources), key_(std::move(key)) {}

std::string Reads::obtain(const std::string& lock, const Entry& entry, const Maker& make) try {
  if (const auto known = look_up(entry)) return *known;
  for (int attempt = 1;; ++attempt) {
    const Workspace workspace(cache_, lock);
    if (const auto known = look_up(entry)) return *known;  // by the run that this one waited for
    sought_.clear();
    start_ = system_clock::now();
    const std::string product = make(workspace);

    Digests digests;
    for (const auto& [name, was_found] : sought_) digests[name] = state_of(name).digest;
    if (const auto name = edited()) {
      if (attempt < most_attempts) continue;
      throw InputError("", fmt::format("{} keeps changing during the build; run it again "
                                       "once nothing writes to that file",
                                       path_of(*name).string()));
    }
    if (entry) workspace.publish(entry(hash(digests)), product);
    const std::string record = record_of(digests);
    workspace.publish(fmt::format("reads/{}/{}", key_, digest({record})), record);
    return hash(digests);
  }
} catch (const fs::filesystem_error& error) {
  throw cache_.unwritable(error);
}

std::optional<std::string> Reads::look_up(const Entry& entry) const {
  std::map<std::string, State> states;
  const auto is_as_recorded = [&](const auto& file) {
    if (!states.contains(file.first)) states[file.first] = state_of(file.first);
    return states[file.first].digest == file.second;
  };
  std::error_code none;
  for (const auto& file : fs::directory_iterator(cache_.root() / "reads" / key_, none)) {
    const auto record = cache_.fetch(file.path().lexically_relative(cache_.root()));
    if (!record) continue;
    const Digests digests = digests_in(*record);
    if (!std::ranges::all_of(digests, is_as_recorded)) continue;
    if (entry && !cache_.fetch(entry(hash(digests)))) continue;
    for (const auto& [name, digest] : digests) note(name, states[name].stamp);
    return hash(digests);
  }
  return std::nullopt;
}

std::optional<std::string> Reads::run(const Tool& tool, std::vector<std::string> arguments,
                                      const fs::path& folder) {
  const Watch watch{
      .program = tool.reader, .log = folder / "reads.log", .root = InputLog::of_process().root()};
  write_file(watch.log, "");
  arguments.insert(arguments.begin(), tool.program);
  const auto line = watch.around(arguments);
  auto printed = run_tool(line[0], {line.begin() + 1, line.end()}, folder);
  if (printed) boost::replace_all(*printed, line[0] + " was", tool.program.string() + " was");

  const std::string log = read_file(watch.log).value_or("");
  if (log.empty() && !printed && tool.always_reads) {
    throw InputError("", fmt::format("cannot see which files {} reads; install one that is linked "
                                     "dynamically, as Debian's and conda-forge's are",
                                     tool.program.string()));
  }
  std::istringstream records(log);
  for (std::string record; std::getline(records, record, '\0');) {
    if (record[0] == PQVP_WATCH_STARTED) continue;
    const std::string name = record.substr(1);
    sought_.emplace(name, record[0] == PQVP_WATCH_FOUND);
    note(name, InputLog::stamp_of(path_of(name)));
  }
  return printed;
}

std::vector<std::string> Reads::found() const {
  std::vector<std::string> names;
  for (const auto& [name, was_found] : sought_) {
    if (was_found) names.push_back(name);
  }
  return names;
}

void Reads::add_if_missing(const std::string& name) {
  // One that has only now appeared counts as missing, and so as edited.
  if (!InputLog::stamp_of(path_of(name)).empty() && !touched(name)) return;
  if (sought_.emplace(name, false).second) note(name, "");
}

std::string Reads::hash(const Digests& digests) const {
  std::vector<std::string> texts{key_};
  for (const auto& [name, digest] : digests) {
    if (!digest.empty()) texts.insert(texts.end(), {name, digest});
  }
  return digest(texts);
}

Reads::State Reads::state_of(const std::string& name) const {
  State state{.stamp = InputLog::stamp_of(path_of(name))};
  if (const auto contents = read_file(path_of(name))) state.digest = digest({*contents});
  return state;
}

fs::path Reads::path_of(const std::string& name) const {
  return sources_.behind_link(name).value_or(InputLog::of_process().locate(name));
}

void Reads::note(const std::string& name, const std::string& stamp) const {
  // Verilator opens a listed file again to quote it in a warning.
  const fs::path file = sources_.behind_link(name).value_or(name);
  if (!sources_.lists(file)) InputLog::of_process().note(file, stamp);
}

std::optional<std::string> Reads::edited() const {
  for (const auto& [name, was_found] : sought_) {
    const bool exists = !InputLog::stamp_of(path_of(name)).empty();
    if (exists != was_found || (exists && touched(name))) return name;
  }
  return std::nullopt;
}

/// By the time of its last change, which a rename sets too.
bool Reads::touched(const std::string& name) const {
  struct stat status{};
  if (::stat(path_of(name).c_str(), &status) != 0) return false;
  const system_clock::time_point changed(std::chrono::seconds(status.st_ctim.tv_sec) +
                                         std::chrono::nanoseconds(status.st_ctim.tv_nsec));
  return changed >= start_ && changed <= system_clock::now();
}

}  // namespace pqvp
