#include "models/accelerators/coprocessor/statement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace pqvp::coprocessor {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

std::int64_t in_range(std::int64_t value) {
  if (std::abs(value) <= Statement::largest_value) return value;
  throw StatementError(
      fmt::format("a value is beyond ±{}; keep each part of an expression within that",
                  Statement::largest_value));
}

}  // namespace

std::string upper_case(std::string name) {
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

void Scope::define(const std::string& name, std::int64_t value) {
  if (!values.emplace(name, in_range(value)).second) {
    throw StatementError(fmt::format("{} is already defined; choose another name", name));
  }
}

std::int64_t Scope::value(const std::string& name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->values.find(name); found != scope->values.end()) {
      return found->second;
    }
  }
  throw StatementError(fmt::format("{0} is not defined; write `{0} = VALUE` above", name));
}

bool Statement::empty() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  return rest_.empty() || rest_.front() == '#';
}

bool Statement::take(char symbol) {
  if (empty() || rest_.front() != symbol) return false;
  rest_.remove_prefix(1);
  return true;
}

void Statement::fail(std::string_view wanted) {
  std::string found = "the end of the line";
  if (!empty()) {
    const auto first = static_cast<unsigned char>(rest_.front());
    const std::string_view text = word();
    found = !text.empty()                 ? fmt::format("`{}`", text)
            : first > ' ' && first <= '~' ? fmt::format("`{:c}`", first)
                                          : fmt::format("the byte {:#04x}", first);
  }
  throw StatementError(fmt::format("expected {}, but found {}", wanted, found));
}

void Statement::expect(char symbol) {
  if (!take(symbol)) fail(fmt::format("`{}`", symbol));
}

void Statement::expect_end() {
  if (!empty()) fail("the end of the line");
}

std::string_view Statement::word() {
  const std::string_view text(rest_.begin(), std::ranges::find_if_not(rest_, [](char c) {
                                return is_letter(c) || is_digit(c);
                              }));
  rest_.remove_prefix(text.size());
  return text;
}

std::string Statement::name() {
  if (empty() || !is_letter(rest_.front())) fail("a name");
  return std::string(word());
}

std::string Statement::keyword() {
  if (take('.')) return fmt::format(".{}", word());
  return empty() || !is_letter(rest_.front()) ? "" : name();
}

std::string Statement::quoted() {
  expect('"');
  const auto ends_it = [](unsigned char c) { return c == '"' || c < ' ' || c == 0x7F; };
  std::string text(rest_.begin(), std::ranges::find_if(rest_, ends_it));
  rest_.remove_prefix(text.size());
  if (!rest_.starts_with('"')) {
    throw StatementError("the name has no closing `\"`, or a control character before it");
  }
  expect('"');
  return text;
}

std::int64_t Statement::number() {
  const std::string_view text = word();
  const bool hexadecimal = text.starts_with("0x");
  const char* end = text.data() + text.size();
  std::int64_t value = 0;
  const auto read =
      std::from_chars(text.data() + (hexadecimal ? 2 : 0), end, value, hexadecimal ? 16 : 10);
  if (read.ec == std::errc::result_out_of_range) value = largest_value + 1;
  if (read.ptr != end || read.ec == std::errc::invalid_argument) {
    throw StatementError(fmt::format("`{}` is not a number; write one like 52 or 0x34", text));
  }
  return in_range(value);
}

std::int64_t Statement::sum(const Scope& scope, int depth) {
  for (std::int64_t value = product(scope, depth);; value = in_range(value)) {
    if (take('+')) {
      value += product(scope, depth);
    } else if (take('-')) {
      value -= product(scope, depth);
    } else {
      return value;
    }
  }
}

std::int64_t Statement::product(const Scope& scope, int depth) {
  for (std::int64_t value = factor(scope, depth);; value = in_range(value)) {
    if (take('*')) {
      value *= factor(scope, depth);
      continue;
    }
    const bool quotient = take('/');
    if (!quotient && !take('%')) return value;
    const std::int64_t divisor = factor(scope, depth);
    if (divisor == 0) throw StatementError("this divides by 0");
    value = quotient ? value / divisor : value % divisor;
  }
}

std::int64_t Statement::factor(const Scope& scope, int depth) {
  if (depth > deepest_expression) {
    throw StatementError(
        fmt::format("the expression is more than {} deep; name its parts", deepest_expression));
  }
  if (take('-')) return -factor(scope, depth + 1);
  if (take('(')) {
    const std::int64_t value = sum(scope, depth + 1);
    expect(')');
    return value;
  }
  if (!empty() && is_digit(rest_.front())) return number();
  if (!empty() && is_letter(rest_.front())) return scope.value(name());
  fail("a number, a name or `(`");
}

}  // namespace pqvp::coprocessor
