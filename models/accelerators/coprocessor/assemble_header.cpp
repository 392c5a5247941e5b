// pqvp-assemble-header SOURCE HEADER [NAME=VALUE]...
//
// The array has the name of the header's file.

#include <fstream>
#include <iostream>

#include "models/accelerators/coprocessor/assembler.hpp"

int main(int argc, char* argv[]) try {
  using namespace pqvp::coprocessor;
  if (argc < 3)
    throw std::runtime_error("usage: pqvp-assemble-header SOURCE HEADER [NAME=VALUE]...");
  const std::filesystem::path header = argv[2];
  const std::string text = to_c_header(assemble(argv[1], {argv + 3, argv + argc}), header.stem());
  if (!(std::ofstream(header) << text << std::flush)) {
    throw std::runtime_error("cannot write " + header.string());
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
