#include "models/accelerators/coprocessor/assembler.hpp"

#include <fmt/core.h>

#include "models/accelerators/coprocessor/isa.hpp"
#include "tests/fuzz/target.hpp"

namespace pqvp::fuzz {
namespace {

using namespace coprocessor;

/// The source that says the same with bare instructions.
std::string disassembled(const Program& program) {
  std::string source;
  for (const std::uint64_t word : program.words) {
    Instruction instruction = Instruction::from_word(word);
    require(!fault(instruction), "the decoder takes each word");
    for (const Form& form : forms()) {
      if (form.opcode != instruction.opcode) continue;
      source += form.mnemonic;
      for (std::size_t i = 0; i < form.fields.size(); ++i) {
        source += fmt::format("{} {}", i == 0 ? "" : ",", instruction.field(form.fields[i]));
      }
    }
    source += '\n';
  }
  return source;
}

bool run(std::string_view input) {
  // No include may leave the scratch folder.
  if (input.find("\"/") != std::string::npos || input.find("..") != std::string::npos) return false;
  static const auto included =
      scratch_file("b.inc", ".data first, 8\n.macro move to\n  copy to, first, 1\n.end\n");
  Program program;
  try {
    program = assemble(scratch_file("a.s", input), {"N=2"});
  } catch (const InputError& refusal) {
    require_clear(refusal, "a.s:");
    return false;
  }
  require(!program.words.empty() && program.words.size() <= program_words, "the program fits");
  require(to_binary(program).size() == 8 * program.words.size(), "a word has eight bytes");
  require(to_c_header(program, "demo").ends_with("#endif\n"), "the header is whole");
  require(assemble(scratch_file("again.s", disassembled(program))).words == program.words,
          "the disassembly gives the same words");
  return true;
}

std::vector<std::string> seeds() {
  return {R"(.include "b.inc"
.data second, 0x10  # a comment
X = -(1 + 2) * 4 + 100 / 7 % 5 - -N
.export second, X
.repeat i, N
  .repeat j, i + 1
    move second + 2 * i + j
  .end
.end
halt
)",
          ".macro term a, b\r\n\tmac a, b\r\n.end\r\nterm 0, 52\r\nread 100\r\nhalt",
          "shake128 0, 100, 32, 64\nsample 200, 0, 4\npack 300, 400, 500, 3\nhalt\n",
          "unpack 0, 100, 10\nverify 0, 8, 8\ncmov 0, 8, 8\nsha3_256 0, 0, 0\nhalt\n"};
}

}  // namespace

const Target assembler_target{"assembler", run, seeds};

}  // namespace pqvp::fuzz
