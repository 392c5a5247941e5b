// pqvp-assemble [--includes] SOURCE OUTPUT [NAME=VALUE]...
//
// The program behind `pqvp assemble`, which the build uses too. An OUTPUT that ends in .h is a C
// header whose array has the file's name, and any other is the bytes that a job loads. --includes
// prints the name of each included file, and a zero byte after it.

#include <fstream>
#include <iostream>

#include "models/accelerators/coprocessor/assembler.hpp"

int main(int argc, char* argv[]) try {
  using namespace pqvp::coprocessor;
  std::vector<std::string> words(argv + 1, argv + argc);
  const bool lists_includes = std::erase(words, "--includes") != 0;
  if (words.size() < 2) {
    throw std::runtime_error("usage: pqvp-assemble [--includes] SOURCE OUTPUT [NAME=VALUE]...");
  }
  const std::filesystem::path output = words[1];
  const Program program = assemble(words[0], {words.begin() + 2, words.end()});
  const std::string bytes =
      output.extension() == ".h" ? to_c_header(program, output.stem()) : to_binary(program);
  if (!(std::ofstream(output, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + output.string());
  }
  if (lists_includes) {
    for (const auto& file : program.included) std::cout << file.string() << '\0';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
