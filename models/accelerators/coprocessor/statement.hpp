#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pqvp::coprocessor {

/// A mistake in one statement. The assembler adds the place.
class StatementError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string upper_case(std::string name);

/// The symbols of a file, of a macro's call or of one pass of a repeat.
struct Scope {
  const Scope* outer = nullptr;
  std::map<std::string, std::int64_t> values;

  /// These throw a StatementError if this scope has the name already, or if no scope has it.
  void define(const std::string& name, std::int64_t value);
  [[nodiscard]] std::int64_t value(const std::string& name) const;
};

/// Reads one line of source from left to right. What it does not find, it reports with a
/// StatementError.
class Statement {
 public:
  static constexpr std::int64_t largest_value = 0x7FFF'FFFF;
  static constexpr int deepest_expression = 32;

  explicit Statement(std::string_view text) : rest_(text) {}

  /// Whether only blanks and a comment are left.
  bool empty();
  /// Takes `symbol` if it comes next.
  bool take(char symbol);
  void expect(char symbol);
  void expect_end();

  std::string name();
  std::string quoted();
  std::int64_t expression(const Scope& scope) { return sum(scope, 0); }
  /// The first word of a line: a name, a directive with its dot, or nothing.
  std::string keyword();

 private:
  std::int64_t sum(const Scope& scope, int depth);
  std::int64_t product(const Scope& scope, int depth);
  std::int64_t factor(const Scope& scope, int depth);
  std::int64_t number();
  std::string_view word();
  [[noreturn]] void fail(std::string_view wanted);

  std::string_view rest_;
};

}  // namespace pqvp::coprocessor
