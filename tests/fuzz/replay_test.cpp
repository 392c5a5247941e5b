#include <gtest/gtest.h>

#include "rtl-bridge/plugin/files.hpp"
#include "tests/fuzz/target.hpp"

namespace pqvp::fuzz {
namespace {

namespace fs = std::filesystem;

TEST(Fuzzing, EachParserTakesItsSeedsAndSurvivesTheirHalves) {
  for (const Target* target : targets) {
    for (const std::string& seed : target->seeds()) {
      EXPECT_TRUE(target->run(seed)) << target->name << ": " << seed.substr(0, 80);
      EXPECT_NO_THROW(target->run(seed.substr(0, seed.size() / 2))) << target->name;
    }
  }
}

TEST(Fuzzing, NoFindingComesBack) {
  int replayed = 0;
  for (const auto& file : fs::directory_iterator(PQVP_TESTS_DIR "/fuzz/findings")) {
    for (const Target* target : targets) {
      if (file.path().extension().string().substr(1) != target->name) continue;
      EXPECT_NO_THROW(target->run(read_file(file).value())) << file;
      ++replayed;
    }
  }
  EXPECT_GT(replayed, 0);
}

TEST(Fuzzing, AnUnclearRefusalIsAFinding) {
  EXPECT_NO_THROW(require_clear({"", "a.s:1: wrong\n  from a.s:2"}, "a.s:"));
  for (const std::string& message :
       {std::string("wrong"), std::string("a.s: \x1b"), "a.s:" + std::string(4000, 'x')}) {
    EXPECT_THROW(require_clear({"", message}, "a.s:"), std::logic_error);
  }
}

}  // namespace
}  // namespace pqvp::fuzz
