#pragma once

#include <string>
#include <vector>

#include "rtl-bridge/plugin/port_finder.hpp"
#include "rtl-bridge/protocols/handshake.hpp"

namespace pqvp {

/// One AXI4-Stream interface of a design.
struct StreamPins {
  Pin tvalid, tready, tdata, tkeep, tstrb, tlast, tuser;
  bool is_input = false;
  std::string name;

  /// Those of an input.
  static std::vector<Signal> signals();
  /// Its direction is that of its TVALID. Throws an InputError if the ports do not fit.
  static StreamPins find(const RtlInstance& rtl, const std::string& prefix);

  /// Of an output, from the shell: whether the job wants any more words, and only one more.
  Pin wanted, wanted_last;

  [[nodiscard]] unsigned word_bytes() const { return (tdata.width() + 7) / 8; }
};

/// Watches both sides of one.
class StreamMonitor {
 public:
  static constexpr std::string_view surplus = "surplus-output";

  StreamMonitor(const StreamPins& pins, const Waivers& waived);
  StreamMonitor(const StreamMonitor&) = delete;
  StreamMonitor& operator=(const StreamMonitor&) = delete;
  ~StreamMonitor() = default;

  /// As AxiMonitor's.
  void sample(Cycles cycle);
  void reset() { handshake_.reset(); }

 private:
  Referee referee_;
  StreamPins pins_;
  Handshake handshake_;
};

}  // namespace pqvp
