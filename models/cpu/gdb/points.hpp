#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/cpu/debug.hpp"

namespace pqvp::gdb {

/// The breakpoints and watchpoints that GDB has set.
class Points {
 public:
  static constexpr std::size_t max_breakpoints = 4096;
  static constexpr std::size_t max_watchpoints = 64;

  struct Breakpoint {
    std::uint32_t address = 0;
    bool hardware = false;  ///< it works the same; only the stop reply tells them apart

    bool operator==(const Breakpoint&) const = default;
  };

  /// False if there is no room. To set or to clear a point twice is as good as once.
  bool set(const Breakpoint& point, bool on) {
    return set_in(breakpoints_, max_breakpoints, point, on);
  }
  bool set(const Watchpoint& point, bool on) {
    return set_in(watchpoints_, max_watchpoints, point, on);
  }

  [[nodiscard]] bool has(const Breakpoint& point) const {
    return std::ranges::find(breakpoints_, point) != breakpoints_.end();
  }

  void apply_to(DebugTarget& target) const {
    std::vector<std::uint32_t> addresses(breakpoints_.size());
    std::ranges::transform(breakpoints_, addresses.begin(), &Breakpoint::address);
    target.set_breakpoints(std::move(addresses));
    target.set_watchpoints(watchpoints_);
  }

 private:
  template <typename Point>
  static bool set_in(std::vector<Point>& points, std::size_t limit, const Point& point, bool on) {
    std::erase(points, point);
    if (!on) return true;
    if (points.size() == limit) return false;
    points.push_back(point);
    return true;
  }

  std::vector<Breakpoint> breakpoints_;
  std::vector<Watchpoint> watchpoints_;
};

}  // namespace pqvp::gdb
