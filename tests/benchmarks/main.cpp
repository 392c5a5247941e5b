// Runs the comparisons: all of them, or those that the arguments name. All subjects run interleaved
// in one process, and the ratios are between their best repetitions.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <map>
#include <set>
#include <systemc>

#include "tests/benchmarks/comparison.hpp"

namespace pqvp {
namespace {

const std::map<std::string, std::vector<Comparison> (*)()> families{
    {"keccak", keccak_comparisons}, {"saber", saber_comparisons}, {"scloud", scloud_comparisons}};

class Ratios final : public benchmark::ConsoleReporter {
 public:
  explicit Ratios(const std::vector<Comparison>& comparisons)
      : ConsoleReporter(OO_None), comparisons_(comparisons) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double each = run.counters.at("piece").value;
      double& best = best_.try_emplace(run.run_name.function_name, each).first->second;
      best = std::min(best, each);
    }
  }

  void Finalize() override {
    for (const Comparison& comparison : comparisons_) print(comparison);
  }

 private:
  void print(const Comparison& comparison) const {
    std::map<std::string, double> seconds;
    for (const auto& subject : comparison.subjects) {
      const auto found = best_.find(comparison.name + "/" + subject.name);
      if (found == best_.end()) continue;
      if (seconds.empty()) fmt::print("\n{}, best repetition:\n", comparison.title);
      seconds[subject.name] = found->second;
      fmt::print("  {:20}{:12.3f} us\n", subject.name, found->second * 1e6);
    }
    for (const auto& [over, under, target] : comparison.ratios) {
      if (!seconds.contains(over) || !seconds.contains(under)) continue;
      fmt::print("  {:20}{:11.2f}{}\n", fmt::format("{} / {}", over, under),
                 seconds[over] / seconds[under],
                 target.empty() ? "" : fmt::format("     (target: {})", target));
    }
  }

  const std::vector<Comparison>& comparisons_;
  std::map<std::string, double> best_;
};

void measure(const std::string& name, const Comparison::Subject& subject) {
  const auto body = [&subject](benchmark::State& state) {
    double seconds = 0;
    while (state.KeepRunning()) seconds += subject.run();
    state.counters["piece"] = {seconds, benchmark::Counter::kAvgIterations};
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->MinTime(0.02)->Repetitions(15);
}

int run(const std::set<std::string>& wanted) {
  for (const std::string& name : wanted) {
    if (families.contains(name)) continue;
    fmt::print(stderr,
               "pqvp-bench: {} is no option of Google Benchmark, nor keccak, saber or scloud\n",
               name);
    return 2;
  }
  std::vector<Comparison> comparisons;
  for (const auto& [name, make] : families) {
    if (wanted.empty() || wanted.contains(name))
      std::ranges::move(make(), std::back_inserter(comparisons));
  }
  sc_core::sc_start();  // until every host waits for its first batch
  for (const Comparison& comparison : comparisons) {
    for (const auto& subject : comparison.subjects)
      measure(comparison.name + "/" + subject.name, subject);
  }
  Ratios ratios(comparisons);
  benchmark::RunSpecifiedBenchmarks(&ratios);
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
