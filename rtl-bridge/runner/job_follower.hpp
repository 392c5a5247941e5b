#pragma once

#include <functional>

#include "models/accelerators/shell/job_trace.hpp"
#include "rtl-bridge/runner/core_probe.hpp"

namespace pqvp {

/// Traces the jobs of a shell's RTL, from its probe ports and its registers.
class JobFollower {
 public:
  /// Reads a register with no side effect.
  using Peek = std::function<std::uint32_t(std::uint32_t offset)>;

  JobFollower(const RtlInstance& rtl, JobTrace& trace, Peek peek)
      : probe_(rtl), trace_(trace), peek_(std::move(peek)) {}

  /// Call in every clocked cycle, before the rising edge.
  void sample(Cycles cycle);
  /// Call after the edge at which the shell has become idle.
  void on_idle();

 private:
  void end(Cycles last, bool reset);

  CoreProbe probe_;
  JobTrace& trace_;
  Peek peek_;
  Cycles sampled_;
  bool running_ = false;
  bool reset_ = false;
};

}  // namespace pqvp
