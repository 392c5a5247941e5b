#include "rtl-bridge/plugin/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <regex>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/embedded/watch.h"
#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_prefix = "pqvp-file-";
constexpr std::string_view folder_prefix = PQVP_WATCH_LINK;

std::string file_alias(std::size_t index, const fs::path& file) {
  std::string name = file.filename().string();
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  return fmt::format("{}{}/{}", file_prefix, index, name);
}

std::string folder_alias(std::size_t index) { return fmt::format("{}{}", folder_prefix, index); }

/// The folder's index and the rest, of a name that leads through a folder's alias.
std::optional<std::pair<std::size_t, std::string>> split_alias(const std::string& name) {
  static const std::regex pattern(std::string(folder_prefix) + R"((\d{1,9})/+(.*))");
  std::smatch match;
  if (!std::regex_match(name, match, pattern)) return std::nullopt;
  return std::pair{std::stoul(match[1]), match.str(2)};
}

}  // namespace

std::string Sources::File::name() const {
  return folder_alias(folder) / fs::path(alias).filename();
}

Sources::Sources(const RtlDesign& design) {
  const auto search = [this](const fs::path& folder) -> std::size_t {
    if (std::ranges::count(search_path_, folder) == 0) search_path_.push_back(folder);
    return std::ranges::find(search_path_, folder) - search_path_.begin();
  };
  std::ranges::copy(design.library_suffixes, std::back_inserter(suffixes_));
  for (const auto& folder : design.include_dirs) search(fs::current_path() / folder);
  include_dirs_ = search_path_.size();
  for (const auto& file : design.files) {
    auto contents = read_file(file);
    if (!contents) {
      throw InputError("",
                       fmt::format("cannot read {}, a source of {}: check its path and permissions",
                                   file.string(), design.top));
    }
    if (contents->starts_with("\xEF\xBB\xBF")) contents->erase(0, 3);  // GHDL refuses the mark
    files_.push_back({file, file_alias(files_.size(), file), std::move(*contents),
                      search(fs::absolute(file).parent_path())});
  }
}

std::string Sources::digest_listed() const {
  std::vector<std::string> texts{fmt::format("{} {}", include_dirs_, search_path_.size())};
  for (const auto& file : files_) texts.insert(texts.end(), {file.name(), file.contents});
  return digest(texts);
}

std::map<std::string, std::string> Sources::texts(const std::vector<std::string>& found) const {
  std::map<std::string, std::string> texts;
  for (const auto& name : found)
    texts[name] = read_file(behind_link(name).value_or(name)).value_or("");
  for (const auto& file : files_) texts[file.name()] = file.contents;
  return texts;
}

void Sources::link_folders(const fs::path& folder) const {
  for (std::size_t i = 0; i < search_path_.size(); ++i) {
    fs::create_directory_symlink(search_path_[i], folder / folder_alias(i));
  }
}

std::vector<std::string> Sources::stage_c(const fs::path& folder) const {
  link_folders(folder);
  auto arguments = stage_files(folder);
  // With -I, every system header would be sought among the user's files.
  for (std::size_t i = 0; i < search_path_.size(); ++i) {
    arguments.push_back("-iquote" + folder_alias(i));
  }
  return arguments;
}

/// Verilator looks beside the including file only after all its -I folders. So a source's folder is
/// given as a second alias, which has a link for each name that no other such folder holds, and
/// from which `..` leads nowhere.
std::vector<std::string> Sources::stage_verilog(const fs::path& folder) const {
  link_folders(folder);
  const std::size_t count = search_path_.size();
  std::vector<std::vector<fs::path>> names(count);
  std::map<fs::path, int> holders;
  for (std::size_t i = include_dirs_; i < count; ++i) {
    std::error_code unlisted;
    for (const auto& entry : fs::directory_iterator(search_path_[i], unlisted)) {
      ++holders[names[i].emplace_back(entry.path().filename())];
    }
  }
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < count; ++i) {
    arguments.push_back("-I" + folder_alias(i < include_dirs_ ? i : count + i));
    if (i < include_dirs_) continue;
    std::erase_if(names[i], [&](auto& name) { return holders[name] > 1; });
    const fs::path view = folder / folder_alias(count + i);
    fs::create_directory(view);
    for (const auto& name : names[i]) fs::create_symlink(search_path_[i] / name, view / name);
  }
  // An input with nothing on it would be random, where synthesis makes it 0.
  for (const auto& file : files_) {
    write_file(folder / file.alias, fmt::format("`unconnected_drive pull0\n`line 1 \"{}\" 0\n{}",
                                                file.name(), file.contents));
    arguments.push_back(file.alias);
  }
  return arguments;
}

std::vector<std::string> Sources::stage_files(const fs::path& folder) const {
  std::vector<std::string> arguments;
  // Copies, so that what is built is what was hashed even if the user is editing.
  for (const auto& file : files_) {
    write_file(folder / file.alias, file.contents);
    arguments.push_back(file.alias);
  }
  return arguments;
}

bool Sources::lists(const fs::path& file) const {
  return std::ranges::count(files_, file, &File::path) != 0;
}

std::optional<fs::path> Sources::behind_link(const std::string& name) const {
  const auto parts = split_alias(name);
  if (!parts || parts->first >= 2 * search_path_.size()) return std::nullopt;
  return search_path_[parts->first % search_path_.size()] / parts->second;
}

std::vector<std::string> Sources::places_for(const std::string& wanted) const {
  std::vector<std::string> places;
  for (std::size_t i = 0; i < search_path_.size(); ++i) {
    for (const std::string& suffix : suffixes_) {
      places.push_back(fs::path(folder_alias(i)) / (wanted + suffix));
    }
  }
  return places;
}

std::vector<std::string> Sources::places_like(const std::string& found) const {
  std::vector<std::string> places;
  const auto parts = split_alias(found);
  for (const std::string& suffix : suffixes_) {
    if (!parts || !parts->second.ends_with(suffix)) continue;
    const std::string wanted = parts->second.substr(0, parts->second.size() - suffix.size());
    std::ranges::copy(places_for(wanted), std::back_inserter(places));
  }
  return places;
}

std::string Sources::place_of(const std::string& top, const std::string& name) const {
  const auto word = [](const std::string& text) {
    return R"(\b)" + std::regex_replace(text, std::regex(R"(\W)"), ".") + R"(\b)";
  };
  const std::regex declaration(R"(^\s*(module|entity)\s+)" + word(top), std::regex::icase);
  const std::regex mention("^((?!//|--).)*" + word(name), std::regex::icase);
  for (const auto& file : files_) {
    const auto lines = split_lines(file.contents);
    const auto first = [&](auto from, const std::regex& pattern) {
      return std::find_if(from, lines.end(),
                          [&](const auto& line) { return std::regex_search(line, pattern); });
    };
    const auto begins = first(lines.begin(), declaration);
    if (begins == lines.end()) continue;
    const auto found = first(begins, mention);
    return fmt::format("{}:{}: ", file.path.string(),
                       (found != lines.end() ? found : begins) - lines.begin() + 1);
  }
  return {};
}

std::string Sources::with_real_paths(std::string message) const {
  if (message.find("pqvp-f") == std::string::npos) return message;
  for (const auto& file : files_) {
    boost::replace_all(message, file.alias, file.path.string());
    boost::replace_all(message, file.name() + ':', file.path.string() + ':');
  }
  for (std::size_t i = 0; i < 2 * search_path_.size(); ++i) {
    const fs::path& real = search_path_[i % search_path_.size()];
    boost::replace_all(message, folder_alias(i) + '/', (real / "").string());
  }
  return message;
}

}  // namespace pqvp
