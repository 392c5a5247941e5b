#include "rtl-bridge/plugin/module_index.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace pqvp {

/// Names, which keep a dot before them, and the marks that part statements and connections.
std::vector<ModuleIndex::Word> ModuleIndex::words_of(const std::string& text) {
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$'; };
  std::vector<Word> words;
  unsigned line = 1;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    if (text.compare(at, 2, "//") == 0) {
      end = std::min(text.find('\n', at), text.size());
    } else if (text.compare(at, 2, "/*") == 0) {
      end = std::min(text.find("*/", at + 2), text.size());
    } else if (text[at] == '.' || in_name(text[at])) {
      while (in_name(text[end])) ++end;
      words.push_back({text.substr(at, end - at), line});
    } else if (std::string_view(";()=").find(text[at]) != std::string_view::npos) {
      words.push_back({{text[at]}, line});
    }
    line += std::ranges::count(std::string_view(text).substr(at, end - at), '\n');
  }
  return words;
}

ModuleIndex::Module ModuleIndex::module_of(const std::string& file, Words words) {
  static const std::set<std::string> declarers{"input", "output", "inout", "wire", "reg", "logic"};
  Module module{file, words};
  std::set<std::string>* list = nullptr;
  bool in_header = true;
  bool declares = true;
  for (const auto& [text, line] : words) {
    if (text == ";") list = nullptr, in_header = false;
    if (text == ";" || text == "=") declares = in_header;
    declares |= declarers.contains(text);
    if (text == "input") list = &module.inputs;
    if (text == "output" || text == "inout") list = &module.others;
    if (list != nullptr) list->insert(text);
    if (!declares) module.uses.insert(text);
  }
  return module;
}

ModuleIndex::ModuleIndex(const std::map<std::string, std::string>& texts) {
  for (const auto& [file, text] : texts) {
    const auto& words = files_[file] = words_of(text);
    for (auto at = std::ranges::find(words, "module", &Word::text); words.end() - at > 1;) {
      const auto end = std::ranges::find(++at, words.end(), "endmodule", &Word::text);
      modules_.emplace(at->text, module_of(file, {at, end}));
      at = std::ranges::find(end, words.end(), "module", &Word::text);
    }
  }
}

bool ModuleIndex::may_read(const Module& parent, Words instance, const std::string& pin) {
  const Words words(instance.begin(), std::ranges::find(instance, ";", &Word::text));
  const auto reads = [&](const std::string& net, std::size_t own_uses) {
    return parent.others.contains(net) || parent.uses.count(net) > own_uses ||
           parent.uses.count("." + net) > 1;
  };
  const Words rest(std::ranges::find(words, "." + pin, &Word::text), words.end());
  if (rest.empty()) {
    if (std::ranges::count(words, ".", &Word::text) != 0) return reads(pin, 0);  // by .*
    // By position, unless the last connection has a name.
    const auto last = std::ranges::find(words.rbegin(), words.rend(), "(", &Word::text);
    return words.rend() - last < 2 || !std::next(last)->text.starts_with('.');
  }
  if (rest.size() < 4 || rest[1].text != "(") return reads(pin, 0);
  return rest[2].text != ")" && (rest[3].text != ")" || reads(rest[2].text, 1));
}

bool ModuleIndex::is_unread_output(const std::string& file, unsigned line,
                                   const std::string& net) const {
  const auto own = std::ranges::find_if(modules_, [&](const auto& each) {
    const Module& module = each.second;
    return module.file == file && module.words.front().line <= line &&
           line <= module.words.back().line && module.others.contains(net);
  });
  if (own == modules_.end() || own->second.uses.contains(net)) return false;
  bool is_instantiated = false;
  for (const auto& [name, parent] : modules_) {
    for (std::size_t at = 1; at < parent.words.size(); ++at) {
      if (parent.words[at].text != own->first) continue;
      if (may_read(parent, parent.words.subspan(at), net)) return false;
      is_instantiated = true;
    }
  }
  return is_instantiated;
}

bool ModuleIndex::is_input(const std::string& file, unsigned line, const std::string& pin) const {
  const auto words = files_.find(file);
  if (words == files_.end()) return false;
  for (const Word& word : std::views::reverse(words->second)) {
    const auto module = word.line <= line ? modules_.find(word.text) : modules_.end();
    if (module == modules_.end()) continue;
    // A function's argument may have the name of a port.
    if (module->second.others.contains(pin)) return false;
    if (module->second.inputs.contains(pin)) return true;
  }
  return false;
}

}  // namespace pqvp
