// Times the subjects of the families that the arguments name, or of all, interleaved in one
// process. The package `speed` beside this file makes ratios of their best repetitions.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <systemc>

#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

constexpr int repetitions = 5;
constexpr double least_seconds = 0.1;  // of a repetition

const std::map<std::string, Subjects (*)()> families{{"multiplier", multiplier_subjects},
                                                     {"product", product_subjects},
                                                     {"transaction", transaction_subjects}};

void measure(const std::string& name, const Subject& subject) {
  const auto body = [subject](benchmark::State& state) {
    // On a virtual machine a mean varies by half with what the neighbours do.
    double quickest = std::numeric_limits<double>::infinity();
    while (state.KeepRunning()) quickest = std::min(quickest, subject());
    state.counters["piece"] = quickest;
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->MinTime(least_seconds)
      ->Repetitions(repetitions);
}

int run(const std::set<std::string>& wanted) {
  for (const std::string& name : wanted) {
    if (families.contains(name)) continue;
    fmt::print(stderr, "pqvp-bench: {} is no option of Google Benchmark, and no family\n", name);
    return 2;
  }
  for (const auto& [family, make] : families) {
    if (!wanted.empty() && !wanted.contains(family)) continue;
    for (const auto& [name, subject] : make()) measure(fmt::format("{}/{}", family, name), subject);
  }
  sc_core::sc_start();  // until every process waits for its first batch
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace
}  // namespace pqvp

int sc_main(int argc, char* argv[]) {
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments{argv, argv + argc};
  arguments.insert(arguments.begin() + 1, interleave.data());
  ++argc;
  benchmark::Initialize(&argc, arguments.data());
  return pqvp::run({arguments.begin() + 1, arguments.begin() + argc});
}

int main(int argc, char* argv[]) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
