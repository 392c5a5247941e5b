#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platforms/stopwatch.hpp"

namespace pqvp {

/// Ways to do one piece of work, whose times are compared.
struct Comparison {
  struct Subject {
    std::string name;
    /// Does a batch of the work, and gives the CPU seconds of one piece.
    std::function<double()> run;
  };

  struct Ratio {
    std::string over;
    std::string under;
    std::string target;  ///< empty if there is none
  };

  std::string name;
  std::string title;
  std::vector<Subject> subjects;
  std::vector<Ratio> ratios;
};

/// Each builds its platforms. The simulation starts once, after all are built.
std::vector<Comparison> saber_comparisons();
std::vector<Comparison> keccak_comparisons();
std::vector<Comparison> scloud_comparisons();

template <typename Work>
double seconds_of(Work work) {
  Stopwatch stopwatch;
  stopwatch.start();
  work();
  stopwatch.stop();
  return stopwatch.seconds();
}

}  // namespace pqvp
