#include "rtl-bridge/plugin/ghdl/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>

#include "rtl-bridge/plugin/design.hpp"

namespace pqvp {
namespace {

bool is_of_a_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// `type` is the name of the generic's type, and `is_array` whether it has an index range.
std::string in_vhdl(const std::string& literal, const std::string& type, bool is_array) {
  is_array |= type.ends_with("vector") || type.ends_with("signed");
  if (literal.starts_with('"')) {
    // Otherwise it is an enumeration's name, or a time.
    return is_array || type == "string" ? literal : literal.substr(1, literal.size() - 2);
  }
  if (literal == "0" || literal == "1") {
    if (type == "boolean") return literal == "1" ? "true" : "false";
    if (type == "bit" || type.ends_with("logic")) return "'" + literal + "'";
  }
  std::smatch match;
  const std::string plain = boost::to_lower_copy(literal);
  if (is_array && std::regex_match(plain, match, std::regex(R"((\d*)'s?([bodh])(\w+))"))) {
    return fmt::format("{}{}\"{}\"", match.str(1), match[2] == "h" ? "x" : match.str(2),
                       match.str(3));
  }
  const std::string number = as_decimal(literal);
  return type == "real" && number.find('.') == std::string::npos ? number + ".0" : number;
}

}  // namespace

SourceText::SourceText(std::string vhdl) : text_(std::move(vhdl)) {
  const std::string_view text = text_;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const std::string_view rest = text.substr(at);
    const auto past = [&](std::string_view mark, std::size_t from) {
      return std::min(text.find(mark, at + from), text.size() - mark.size()) + mark.size();
    };
    const bool is_comment = rest.starts_with("--") || rest.starts_with("/*");
    const bool follows_a_name = at != 0 && is_of_a_name(text[at - 1]);
    if (is_comment) {
      end = past(rest[0] == '-' ? "\n" : "*/", 2);
    } else if (rest[0] == '"') {
      end = past("\"", 1);
    } else if (rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'' && !follows_a_name) {
      end = at + 3;
    } else {
      end = at +
            std::max<std::size_t>(std::ranges::find_if_not(rest, is_of_a_name) - rest.begin(), 1);
    }
    if (is_comment || std::isspace(static_cast<unsigned char>(rest[0])) != 0) continue;
    words_.push_back({boost::to_lower_copy(text_.substr(at, end - at)), at, end});
  }
}

SourceText::Place SourceText::find(const std::vector<std::string>& phrase) const {
  return std::ranges::search(words_, phrase, {}, &Word::text).begin();
}

SourceText::Place SourceText::next(Place from, std::string_view any) const {
  for (int depth = 0; from != words_.end(); ++from) {
    if (depth == 0 && from->text.size() == 1 && any.find(from->text) != std::string::npos) break;
    depth += static_cast<int>(from->text == "(") - static_cast<int>(from->text == ")");
  }
  return from;
}

std::string SourceText::joined(Place from, Place to) const {
  std::string line;
  for (; from != to; ++from) {
    if (from->begin != std::prev(from)->end) line += ' ';
    line += text_.substr(from->begin, from->end - from->begin);
  }
  return line;
}

bool SourceText::declares(const std::string& entity) const {
  return find({"entity", boost::to_lower_copy(entity), "is"}) != words_.end();
}

bool SourceText::waits_for_edge(const std::string& signal) const {
  return find({"rising_edge", "(", signal, ")"}) != words_.end() ||
         find({"falling_edge", "(", signal, ")"}) != words_.end() ||
         find({signal, "'", "event"}) != words_.end();
}

std::vector<std::string> SourceText::Declaration::names() const {
  std::vector<std::string> found;
  for (auto word = begin; word != colon; ++word) {
    if (word->text != "," && word->text != "constant" && word->text != "signal")
      found.push_back(word->text);
  }
  return found;
}

std::vector<SourceText::Declaration> SourceText::declarations(const std::string& entity,
                                                              const std::string& clause) const {
  std::vector<Declaration> found;
  auto at = find({"entity", boost::to_lower_copy(entity), "is"});
  if (at == words_.end()) return found;
  at += 3;
  if (at != words_.end() && at->text == "generic" && clause != at->text) {
    at = next(at, ";");
    if (at != words_.end()) ++at;
  }
  if (words_.end() - at < 2 || at->text != clause) return found;
  for (++at; at != words_.end() && at->text != ")";) {
    const auto begin = std::next(at);
    at = next(begin, ";)");
    const auto colon = next(begin, ":;)");
    if (colon != at && at != words_.end())
      found.push_back({begin, colon, next(std::next(colon), ":;)"), at});
  }
  return found;
}

std::vector<SourceText::Declared> SourceText::declared(const std::string& entity,
                                                       const std::string& clause) const {
  std::vector<Declared> found;
  for (const Declaration& each : declarations(entity, clause)) {
    const std::string& word = std::next(each.colon)->text;
    const bool has_mode = word == "out" || word == "inout" || word == "buffer" || word == "linkage";
    for (const std::string& name : each.names()) {
      found.push_back({name, has_mode ? word : "in", each.type_end != each.end});
    }
  }
  return found;
}

std::optional<std::string> SourceText::with_generic(const std::string& entity,
                                                    const std::string& generic,
                                                    const std::string& literal) const {
  const std::string wanted = boost::to_lower_copy(generic);
  for (const Declaration& each : declarations(entity, "generic")) {
    if (std::ranges::count(each.names(), wanted) == 0) continue;
    const auto [begin, colon, type_end, end] = each;
    const auto mark_end = std::find_if(
        colon, type_end, [](const Word& word) { return word.text == "(" || word.text == "range"; });
    const std::string value = in_vhdl(literal, std::prev(mark_end)->text, mark_end->text == "(");
    // Others may share its declaration.
    std::string own;
    for (const std::string& name : each.names()) {
      own += fmt::format(
          "{}{} {}", own.empty() ? "" : "; ", name,
          name == wanted ? joined(colon, type_end) + " := " + value : joined(colon, end));
    }
    std::string text = text_;
    const auto old = std::string_view(text_).substr(begin->begin, end->begin - begin->begin);
    return text.replace(begin->begin, old.size(),
                        own + std::string(std::ranges::count(old, '\n'), '\n'));
  }
  return std::nullopt;
}

}  // namespace pqvp
