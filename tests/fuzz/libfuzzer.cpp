// libFuzzer's way in. PQVP_FUZZ_TARGET names the target, and its seeds go to PQVP_FUZZ_CORPUS.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/target.hpp"

namespace {
const pqvp::fuzz::Target* chosen = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks for these names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const name = std::getenv("PQVP_FUZZ_TARGET");
  for (const auto* target : pqvp::fuzz::targets) {
    if (name != nullptr && target->name == name) chosen = target;
  }
  pqvp::fuzz::require(chosen != nullptr, "PQVP_FUZZ_TARGET names a target");
  const char* const corpus = std::getenv("PQVP_FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : chosen->seeds()) {
    std::ofstream(std::filesystem::path(corpus) / ("seed-" + std::to_string(number++))) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
