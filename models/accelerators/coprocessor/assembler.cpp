#include "models/accelerators/coprocessor/assembler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "models/accelerators/coprocessor/isa.hpp"
#include "models/accelerators/coprocessor/statement.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp::coprocessor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = 256 * 1024;  ///< bytes
constexpr std::size_t longest_line = 1000;
constexpr std::size_t deepest_nesting = 16;  ///< of includes, macros and repeats together
constexpr std::size_t most_lines = 100'000;  ///< read, counting each expansion

struct Line {
  std::string file;
  std::size_t number;
  std::string text;

  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", file, number); }
};

using Lines = std::span<const Line>;

std::string too_many_lines() {
  return fmt::format("the source expands to more than {} lines; shorten it, or lower a count",
                     most_lines);
}

/// What keeps a line from being read at all; empty if nothing does.
std::string flaw_of(std::string_view text) {
  if (text.find('\0') != std::string::npos) return "this is UTF-16 or binary; save it as UTF-8";
  text = text.substr(0, text.find_last_not_of('\r') + 1);
  // In a comment it would hide the lines that follow.
  if (text.find('\r') != std::string::npos) return "a line ends in a bare CR; use LF or CRLF";
  if (text.size() <= longest_line) return "";
  return fmt::format("the line is longer than {} bytes; name its parts", longest_line);
}

std::vector<Line> read_lines(const fs::path& file) {
  std::error_code error;
  std::ifstream in;
  if (fs::is_regular_file(file, error)) in.open(file, std::ios::binary);
  if (!in.is_open()) {
    throw StatementError(fmt::format(
        "cannot read the file {}; name a text file that exists, not a folder, pipe or device",
        file.string()));
  }
  if (fs::file_size(file, error) > largest_file) {
    throw StatementError(fmt::format("{} is above {} KiB; split it, and .include the parts",
                                     file.string(), largest_file / 1024));
  }
  std::vector<Line> lines;
  for (std::string text; std::getline(in, text);) {
    if (lines.empty() && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    lines.push_back({file.string(), lines.size() + 1, text});
    std::string flaw = flaw_of(text);
    if (lines.size() > most_lines) flaw = too_many_lines();
    if (!flaw.empty()) throw StatementError(lines.back().place() + ": " + flaw);
  }
  return lines;
}

std::vector<std::int64_t> operands(Statement& statement, const Scope& scope,
                                   const std::string& owner, std::size_t wanted) {
  std::vector<std::int64_t> values;
  while (values.empty() ? !statement.empty() : statement.take(',')) {
    values.push_back(statement.expression(scope));
  }
  statement.expect_end();
  if (values.size() != wanted) {
    throw StatementError(
        fmt::format("{} takes {} operand(s), but has {}", owner, wanted, values.size()));
  }
  return values;
}

class Assembler {
 public:
  Program assemble(const fs::path& file, const std::vector<std::string>& definitions) {
    for (const auto& text : definitions) define(text);
    std::vector<Line> lines;
    try {
      lines = read_lines(file);
      run(lines, globals_);
    } catch (const StatementError& error) {  // of the file as a whole
      throw InputError("", error.what());
    }
    if (program_.words.empty() ||
        Instruction::from_word(program_.words.back()).opcode != Opcode::halt) {
      throw InputError("", fmt::format("{}:{}: the program would run off its end; end it with halt",
                                       file.string(), std::max<std::size_t>(lines.size(), 1)));
    }
    return program_;
  }

 private:
  struct Macro {
    std::vector<std::string> parameters;
    std::vector<Line> body;
  };

  void define(const std::string& text) {
    try {
      Statement statement(text);
      const std::string name = statement.name();
      statement.expect('=');
      globals_.define(name, statement.expression(globals_));
      statement.expect_end();
    } catch (const StatementError& error) {
      throw InputError("", fmt::format("`{}`: {}", text, error.what()));
    }
  }

  void run(Lines lines, Scope& scope) {
    if (active_.size() > deepest_nesting) {
      throw StatementError(
          fmt::format("includes, macros and repeats nest more than {} deep; does one use itself?",
                      deepest_nesting));
    }
    charge(std::max<std::size_t>(lines.size(), 1));
    while (!lines.empty()) {
      active_.push_back(&lines.front());
      lines = lines.subspan(1);
      try {
        run_line(*active_.back(), lines, scope);
      } catch (const StatementError& error) {
        throw InputError("", located(error.what()));
      }
      active_.pop_back();
    }
  }

  [[nodiscard]] std::string located(const std::string& mistake) const {
    std::string text = active_.back()->place() + ": " + mistake;
    for (std::size_t i = active_.size() - 1; i-- != 0;) {
      if (active_[i]->place() != active_[i + 1]->place()) text += "\n  from " + active_[i]->place();
    }
    return text;
  }

  void charge(std::size_t lines) {
    lines_read_ += lines;
    if (lines_read_ > most_lines) throw StatementError(too_many_lines());
  }

  /// A block takes its body from the front of `following`.
  void run_line(const Line& line, Lines& following, Scope& scope) {
    Statement statement(line.text);
    if (statement.empty()) return;
    std::string keyword = statement.keyword();
    if (keyword.empty()) keyword = statement.name();  // which says what is there instead
    if (keyword == ".data") {
      allocate(statement, scope);
    } else if (keyword == ".export") {
      export_names(statement, scope);
    } else if (keyword == ".include") {
      const fs::path file = fs::path(line.file).parent_path() / statement.quoted();
      statement.expect_end();
      program_.included.push_back(file);
      run(read_lines(file), scope);
    } else if (keyword == ".macro") {
      define_macro(statement, take_body(following));
    } else if (keyword == ".repeat") {
      repeat(statement, take_body(following), scope);
    } else if (keyword == ".end") {
      throw StatementError("this .end has no .macro or .repeat");
    } else if (keyword.starts_with('.')) {
      throw StatementError(fmt::format(
          "there is no directive {}; there are .data, .export, .include, .macro and .repeat",
          keyword));
    } else if (statement.take('=')) {
      scope.define(keyword, statement.expression(scope));
    } else if (const auto macro = macros_.find(keyword); macro != macros_.end()) {
      call(macro->second, operands(statement, scope, keyword, macro->second.parameters.size()));
    } else {
      emit(keyword, statement, scope);
    }
    statement.expect_end();
  }

  static Lines take_body(Lines& following) {
    int open = 1;
    for (std::size_t i = 0; i < following.size(); ++i) {
      Statement statement(following[i].text);
      const std::string keyword = statement.keyword();
      if (keyword == ".macro" || keyword == ".repeat") ++open;
      if (keyword == ".end" && --open == 0) {
        if (!statement.empty()) throw StatementError("its .end must be alone on a line");
        const Lines body = following.first(i);
        following = following.subspan(i + 1);
        return body;
      }
    }
    throw StatementError("this block has no .end");
  }

  void allocate(Statement& statement, Scope& scope) {
    const std::string name = statement.name();
    statement.expect(',');
    const std::int64_t words = statement.expression(scope);
    if (words < 1 || words > data_words - allocated_) {
      throw StatementError(
          fmt::format("{} has {} words, but needs 1 or more, and {} of {} are left", name, words,
                      data_words - allocated_, data_words));
    }
    scope.define(name, allocated_);
    allocated_ += words;
  }

  void export_names(Statement& statement, const Scope& scope) {
    do {
      const std::string name = statement.name();
      if (!program_.exports.emplace(upper_case(name), scope.value(name)).second) {
        throw StatementError(fmt::format("{} is already exported", upper_case(name)));
      }
    } while (statement.take(','));
  }

  void define_macro(Statement& statement, Lines body) {
    const std::string name = statement.name();
    Macro macro{.body = {body.begin(), body.end()}};
    while (macro.parameters.empty() ? !statement.empty() : statement.take(',')) {
      macro.parameters.push_back(statement.name());
    }
    if (std::ranges::count(forms(), name, &Form::mnemonic) != 0 ||
        !macros_.emplace(name, std::move(macro)).second) {
      throw StatementError(
          fmt::format("{} is already an instruction or a macro; choose another name", name));
    }
  }

  void call(const Macro& macro, const std::vector<std::int64_t>& values) {
    Scope inner{&globals_};
    for (std::size_t i = 0; i < values.size(); ++i) inner.define(macro.parameters[i], values[i]);
    run(macro.body, inner);
  }

  void repeat(Statement& statement, Lines body, const Scope& scope) {
    const std::string index = statement.name();
    statement.expect(',');
    const std::int64_t count = statement.expression(scope);
    if (count < 0) throw StatementError(fmt::format("the count is {}, but needs 0 or more", count));
    for (std::int64_t i = 0; i < count; ++i) {
      Scope inner{&scope, {{index, i}}};
      run(body, inner);
    }
  }

  void emit(const std::string& mnemonic, Statement& statement, const Scope& scope) {
    const auto form = std::ranges::find(forms(), mnemonic, &Form::mnemonic);
    if (form == forms().end()) {
      std::string known;
      for (const Form& each : forms()) known += fmt::format(" {}", each.mnemonic);
      throw StatementError(
          fmt::format("{} is no instruction or macro; the instructions are{}", mnemonic, known));
    }
    const auto values =
        operands(statement, scope, fmt::format("`{} {}`", mnemonic, fmt::join(form->fields, ", ")),
                 form->fields.size());
    Instruction instruction{form->opcode};
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] < 0 || values[i] > Instruction::field_max) {
        throw StatementError(fmt::format("operand {} is {}, but needs 0 to {}", i + 1, values[i],
                                         Instruction::field_max));
      }
      instruction.field(form->fields[i]) = static_cast<std::uint32_t>(values[i]);
    }
    if (const auto refused = fault(instruction)) throw StatementError(refused->text);
    if (program_.words.size() == program_words) {
      throw StatementError(fmt::format(
          "the program RAM holds only {} instructions; split the program", program_words));
    }
    program_.words.push_back(instruction.word());
  }

  Program program_;
  Scope globals_;
  std::map<std::string, Macro> macros_;
  std::vector<const Line*> active_;  ///< the line being read, after those that led to it
  std::int64_t allocated_ = 0;
  std::size_t lines_read_ = 0;
};

}  // namespace

Program assemble(const fs::path& file, const std::vector<std::string>& definitions) {
  return Assembler().assemble(file, definitions);
}

}  // namespace pqvp::coprocessor
