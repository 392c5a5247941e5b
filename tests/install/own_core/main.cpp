// A core in a program of its own, with only the public headers and the example platform.

#include "platform.hpp"
#include "schoolbook.hpp"

// Usage: schoolbook FIDELITY LANES
int sc_main(int argc, char* argv[]) {
  const int lanes = argc == 3 ? std::stoi(argv[2]) : 0;
  if (lanes < 1) return 2;
  Schoolbook core(*pqvp_ring_by_name("saber"), lanes);
  return run_platform(core, argv[1]);
}
