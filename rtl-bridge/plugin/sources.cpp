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

Sources::Sources(const RtlDesign& design) {
  const auto search = [this](const fs::path& folder) {
    if (std::ranges::count(search_path_, folder) == 0) search_path_.push_back(folder);
  };
  std::ranges::copy(design.library_suffixes, std::back_inserter(suffixes_));
  for (const auto& folder : design.include_dirs) search(fs::current_path() / folder);
  for (const auto& file : design.files) {
    auto contents = read_file(file);
    if (!contents) {
      throw InputError("",
                       fmt::format("cannot read {}, a source of {}: check its path and permissions",
                                   file.string(), design.top));
    }
    files_.push_back({file, file_alias(files_.size(), file), std::move(*contents)});
    search(fs::absolute(file).parent_path());
  }
}

std::string Sources::digest_listed() const {
  std::vector<std::string> texts;
  for (const auto& file : files_) texts.insert(texts.end(), {file.alias, file.contents});
  return digest(texts);
}

std::vector<std::string> Sources::stage(const fs::path& folder) const {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < search_path_.size(); ++i) {
    fs::create_directory_symlink(search_path_[i], folder / folder_alias(i));
    arguments.push_back("-I" + folder_alias(i));
  }
  std::ranges::copy(stage_files(folder), std::back_inserter(arguments));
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

std::optional<fs::path> Sources::behind_link(const std::string& name) const {
  const auto parts = split_alias(name);
  if (!parts || parts->first >= search_path_.size()) return std::nullopt;
  return search_path_[parts->first] / parts->second;
}

std::vector<std::string> Sources::places_for(const std::string& wanted) const {
  std::vector<std::string> places;
  add_places(places, wanted, search_path_.size());
  return places;
}

std::vector<std::string> Sources::places_before(const std::string& found) const {
  std::vector<std::string> places;
  if (const auto parts = split_alias(found)) {
    const auto& [index, name] = *parts;
    for (const std::string& suffix : suffixes_) {
      if (!name.ends_with(suffix)) continue;
      add_places(places, name.substr(0, name.size() - suffix.size()), index + 1);
    }
  }
  return places;
}

void Sources::add_places(std::vector<std::string>& places, const std::string& wanted,
                         std::size_t folders) const {
  for (std::size_t i = 0; i < folders; ++i) {
    for (const std::string& suffix : suffixes_) {
      places.push_back(fs::path(folder_alias(i)) / (wanted + suffix));
    }
  }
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
  for (const auto& file : files_) boost::replace_all(message, file.alias, file.path.string());
  for (std::size_t i = 0; i < search_path_.size(); ++i) {
    boost::replace_all(message, folder_alias(i) + '/', (search_path_[i] / "").string());
  }
  return message;
}

}  // namespace pqvp
