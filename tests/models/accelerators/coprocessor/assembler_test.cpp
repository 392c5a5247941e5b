#include "models/accelerators/coprocessor/assembler.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "models/kernel/input_error.hpp"

namespace pqvp::coprocessor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Assembler : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path write(const std::string& name, const std::string& text) {
    std::ofstream(folder_ / name) << text;
    return folder_ / name;
  }

  std::string error_of(const std::string& text, const std::vector<std::string>& definitions = {}) {
    try {
      assemble(write("a.s", text), definitions);
    } catch (const InputError& error) {
      return error.what();
    }
    return "no error";
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("pqvp-assembler-" + std::to_string(getpid()));
};

TEST_F(Assembler, EncodesTheFieldsAsThePageSays) {
  const Program program = assemble(write("a.s",
                                         "\xEF\xBB\xBFpack 0x123, 0x456, 0x789, 3\r\n"
                                         "\tshake256 1, 2, 3, 4  # d, a, n, b\r\n"
                                         "halt"));
  EXPECT_THAT(program.words, ElementsAre(0x000'789'456'123'3'0A, 0x003'004'002'001'0'07, 1));
  EXPECT_EQ(to_binary(program).substr(0, 9), std::string("\x0A\x33\x12\x56\x94\x78\0\0\x07", 9));
}

TEST_F(Assembler, ExpandsSymbolsMacrosRepeatsAndIncludes) {
  write("b.inc", ".data first, 010\n.macro move to\n  from = first\n  copy to, from, 1\n.end\n");
  const Program program = assemble(write("a.s", R"(.include "b.inc"
      .data second, 8
      X = -(1 + 2) * 4 + 100 / 7 % 5 - -N
      .export second, X
      .repeat i, 2
        .repeat j, i + 1
          move second + 2 * i + j
        .end
      .end
      halt)"),
                                   {"N=20"});
  EXPECT_EQ(program.words,
            assemble(write("c.s", "copy 10,0,1\ncopy 12,0,1\ncopy 13,0,1\nhalt")).words);
  EXPECT_THAT(to_c_header(program, "demo"),
              testing::AllOf(HasSubstr("#define DEMO_SECOND (10)\n#define DEMO_X (12)\n"),
                             HasSubstr("uint64_t demo[] = {\n    0x000100000000a011,\n")));
  for (const char* name : {"", "1a", "a-b", ".a"}) {
    EXPECT_THROW(to_c_header(program, name), InputError) << name;
  }
}

TEST_F(Assembler, NamesThePlaceOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "a.s:1: the program would run off its end"},
      {"halt\nread 0", "a.s:2: the program would run off its end"},
      {"\nmul 1, 2", "a.s:2: mul is no instruction or macro; the instructions are halt mac"},
      {"copy 1, 2", "a.s:1: `copy d, a, n` takes 3 operand(s), but has 2"},
      {"copy 1 2", "a.s:1: expected the end of the line, but found `2`"},
      {"copy 1,", "a.s:1: expected a number, a name or `(`, but found the end"},
      {"\x01", "a.s:1: expected a name, but found the byte 0x01"},
      {"read x", "a.s:1: x is not defined"},
      {"read 12z", "a.s:1: `12z` is not a number"},
      {"read 0x", "a.s:1: `0x` is not a number"},
      {"read (1", "a.s:1: expected `)`"},
      {"read 1 / 0", "a.s:1: this divides by 0"},
      {"read -1", "a.s:1: operand 1 is -1, but needs 0 to 4095"},
      {"read 2000", "a.s:1: d (words 2000 to 2051) ends beyond the data RAM"},
      {"copy 3, 0, 4", "a.s:1: d (words 3 to 6) overlaps a (words 0 to 3)"},
      {"copy 3, 0, 0", "a.s:1: the count is 0"},
      {"sample 100, 0, 17", "a.s:1: the width is 17, but sample needs 1 to 5"},
      {"x = 1\nx = 2", "a.s:2: x is already defined"},
      {"x = 1\nX = 2\n.export x, X", "a.s:3: X is already exported"},
      {".data x, 2000\n.data y, 49", "a.s:2: y has 49 words, but needs 1 or more, and 48 of"},
      {".org 4", "a.s:1: there is no directive .org"},
      {"\n.repeat i, 2\nhalt", "a.s:2: this block has no .end"},
      {".repeat i, -1\n.end", "a.s:1: the count is -1"},
      {".end", "a.s:1: this .end has no"},
      {".macro read\n.end", "a.s:1: read is already an instruction"},
      {".macro m a\n.end\nm", "a.s:3: m takes 1 operand(s), but has 0"},
      {".include \"none.inc\"", "a.s:1: cannot read the file"},
      {".include \"b\t\"", "a.s:1: the name has no closing"},
      {"# one\rhalt\r", "a.s:1: a line ends in a bare CR"},
      {std::string("\xFF\xFEh\0", 4), "a.s:1: this is UTF-16 or binary"},
      {".include \".\"", "a.s:1: cannot read the file"},
  };
  for (const auto& [source, message] : cases) EXPECT_THAT(error_of(source), HasSubstr(message));
  EXPECT_THAT(error_of(".macro m\nread x\n.end\nm"),
              testing::ContainsRegex("a.s:2: x is not.*\n  from .*a.s:4$"));
  EXPECT_THAT(error_of("halt", {"L=x"}), HasSubstr("`L=x`: x is not defined"));
  EXPECT_THAT(error_of("halt", {"halt"}), HasSubstr("`halt`: expected `=`"));
}

TEST_F(Assembler, StopsAtItsLimits) {
  const auto nested = [](int depth) {
    std::string text = "halt\n";
    while (depth-- > 0) text.insert(0, ".repeat i, 1\n").append(".end\n");
    return text;
  };
  std::string largest = "halt\n";
  while (largest.size() < 256 * 1024) largest += largest.size() % 512 == 0 ? '\n' : ' ';
  const std::vector<std::pair<std::string, std::string>> cases{
      {".repeat i, 256\nhalt\n.end", "no error"},
      {".repeat i, 257\nhalt\n.end", "a.s:2: the program RAM holds only 256"},
      {".repeat i, 0x7fffffff\n.end", "a.s:1: the source expands to more than 100000 lines"},
      {".include \"a.s\"", "a.s:1: includes, macros and repeats nest more than 16"},
      {".macro m\nm\n.end\nm", "a.s:2: includes, macros and repeats nest more than 16"},
      {nested(16), "no error"},
      {nested(17), "a.s:17: includes, macros and repeats nest more than 16"},
      {"x = " + std::string(32, '(') + "1" + std::string(32, ')') + "\nhalt", "no error"},
      {"x = " + std::string(33, '('), "a.s:1: the expression is more than 32 deep"},
      {"x = -0x7fffffff\nhalt", "no error"},
      {"x = 65536 * 32768", "a.s:1: a value is beyond"},
      {"x = 99999999999999999999", "a.s:1: a value is beyond"},
      {std::string(996, ' ') + "halt\r\n", "no error"},
      {".repeat i, 0\n" + std::string(1001, ' '), "a.s:2: the line is longer than 1000"},
      {largest, "no error"},
      {largest + '\n', "a.s is above 256 KiB"},
      {std::string(99'999, '\n') + "halt", "no error"},
      {std::string(100'000, '\n') + "halt", "a.s:100001: the source expands to more than 100000"},
  };
  for (const auto& [source, message] : cases) EXPECT_THAT(error_of(source), HasSubstr(message));
}

}  // namespace
}  // namespace pqvp::coprocessor
