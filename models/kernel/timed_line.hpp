#pragma once

#include <systemc>
#include <vector>

#include "models/kernel/agenda.hpp"

namespace pqvp {

/// Drives a wire for a model that runs ahead of the kernel's time.
class TimedLine final : public sc_core::sc_module {
 public:
  sc_core::sc_out<bool> out{"out"};

  explicit TimedLine(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(update);
    sensitive << due_;
    dont_initialize();
  }

  /// The wire has this level from `at` on. That replaces any change planned for then or later.
  void drive(bool level, const sc_core::sc_time& at) {
    while (!changes_.empty() && changes_.back().at >= at) changes_.pop_back();
    if (level == (changes_.empty() ? level_ : changes_.back().level)) return;
    changes_.push_back({at, level});
    if (changes_.size() == 1) schedule();
  }

 private:
  SC_HAS_PROCESS(TimedLine);

  struct Change {
    sc_core::sc_time at;
    bool level;
  };

  void schedule() { due_.notify(std::max(changes_.front().at, Agenda::now()) - kernel_time()); }

  void update() {
    if (!changes_.empty() && changes_.front().at <= kernel_time()) {
      level_ = changes_.front().level;
      out.write(level_);
      changes_.erase(changes_.begin());
    }
    if (!changes_.empty()) schedule();
  }

  bool level_ = false;
  std::vector<Change> changes_;
  sc_core::sc_event due_;
};

}  // namespace pqvp
