#pragma once

#include <vector>

#include "rtl-bridge/plugin/pin.hpp"
#include "rtl-bridge/protocols/referee.hpp"

namespace pqvp {

/// Nothing on such a port says when read data is valid. Where the manifest does not either, this
/// sees to it that data which comes after the clock's edge is not taken before it.
class SramMonitor {
 public:
  SramMonitor(Referee referee, Pin read_data) : referee_(std::move(referee)), data_(read_data) {}

  /// Call before a read's inputs are driven, once they have settled, and after the rising edge.
  void before_read() { before_ = value(); }
  void in_read(Cycles cycle) {
    referee_.begin(cycle);
    watched_until_ = cycle + longest_pipeline;
    follows_at_once_ |= value() != before_;
  }
  /// For a cycle with no access.
  void between(Cycles cycle) const {
    if (cycle < watched_until_) after_read();
  }
  void on_write() { watched_until_ = {}; }
  void after_read() const {
    if (follows_at_once_ || value() == before_) return;
    referee_.broken(
        Referee::no_waiver,
        "the read data changed only after the clock's edge; give the manifest's slave the "
        "registers that it passes, as in `latency: 1`, or else `latency: 0`");
  }

 private:
  [[nodiscard]] std::vector<std::uint8_t> value() const {
    std::vector<std::uint8_t> bytes((data_.width() + 7) / 8);
    data_.read(bytes);
    return bytes;
  }

  static constexpr Cycles longest_pipeline{8};

  Referee referee_;
  Cycles watched_until_;
  Pin data_;
  std::vector<std::uint8_t> before_;
  bool follows_at_once_ = false;
};

}  // namespace pqvp
