// pqvp-assemble SOURCE OUTPUT [NAME=VALUE]...
//
// The program behind `pqvp assemble`, which the build uses too. An OUTPUT that ends in .h is a C
// header whose array has the file's name, and any other is the bytes that a job loads.

#include <fstream>
#include <iostream>

#include "models/accelerators/coprocessor/assembler.hpp"

int main(int argc, char* argv[]) try {
  using namespace pqvp::coprocessor;
  if (argc < 3) throw std::runtime_error("usage: pqvp-assemble SOURCE OUTPUT [NAME=VALUE]...");
  const std::filesystem::path output = argv[2];
  const Program program = assemble(argv[1], {argv + 3, argv + argc});
  const std::string bytes =
      output.extension() == ".h" ? to_c_header(program, output.stem()) : to_binary(program);
  if (!(std::ofstream(output, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + output.string());
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
