#pragma once

#include <functional>

#include "models/accelerators/shell/job_request.hpp"

namespace pqvp {

/// Runs jobs on a core's model, and moves their data.
class Engine {
 public:
  /// Hears how a job ends as soon as that is known, which may be well before it does.
  using Listener = std::function<void(const JobOutcome&)>;

  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// `first` is the first busy cycle. It may lie ahead of the kernel's time.
  virtual void start(const JobRequest& request, Cycles first) = 0;

  /// Stops, from `cycle` on, a job whose outcome is not known yet.
  virtual void abort(Cycles cycle) = 0;
  /// A job whose outcome is known has been reset, and is over before `cycle`.
  virtual void cut_short(Cycles /*cycle*/) {}
};

}  // namespace pqvp
