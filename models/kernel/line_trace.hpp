#pragma once

#include "models/kernel/timeline.hpp"

namespace pqvp {

/// Shows a wire on a timeline, as a slice while it is high.
class LineTrace final : public sc_core::sc_module {
 public:
  LineTrace(const sc_core::sc_module_name& name, const sc_core::sc_signal<bool>& line, Track& track,
            std::string label)
      : sc_module(name), line_(line), track_(track), label_(std::move(label)) {
    SC_METHOD(follow);
    sensitive << line;
    dont_initialize();
  }

 private:
  SC_HAS_PROCESS(LineTrace);

  void follow() {
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    line_.read() ? track_.begin(now, label_) : track_.cut(now);
  }

  const sc_core::sc_signal<bool>& line_;
  Track& track_;
  std::string label_;
};

}  // namespace pqvp
