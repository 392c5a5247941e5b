#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "models/cpu/cpu_observer.hpp"
#include "models/cpu/elf/elf_image.hpp"
#include "models/kernel/clock.hpp"
#include "models/kernel/timeline.hpp"

namespace pqvp {

/// Shows firmware's functions, traps and sleep on a timeline, nested as its calls are.
class CallTrace final : public CpuObserver {
 public:
  /// Calls below this depth count as their caller, so that runaway recursion takes no memory.
  static constexpr std::size_t deepest = 128;

  CallTrace(Track& track, const Clock& clock, ElfImage image)
      : track_(track), clock_(clock), image_(std::move(image)) {}

  void powered_up(Cycles cycle, std::uint32_t entry) override {
    hidden_ = 0;
    leave_to(cycle, 0);
    enter(cycle, entry, {});
  }

  void jumped(Cycles cycle, Jump kind, std::uint32_t target, std::uint32_t next) override {
    if (kind == Jump::calls) {
      if (!hides()) enter(cycle, target, next);
    } else if (hidden_ != 0) {
      if (kind == Jump::returns) --hidden_;
    } else if (kind == Jump::plain) {
      go_on_at(cycle, target);
    } else if (const auto callee = innermost([&](auto& f) { return f.returns_to == target; })) {
      leave_to(cycle, *callee);
      go_on_at(cycle, target);
    } else {
      unwind_to(cycle, target);
    }
  }

  void trapped(Cycles cycle, const Trap& trap, std::uint32_t handler) override {
    if (hides()) return;
    frames_.push_back({.is_trap = true});
    track_.begin(clock_.edge(cycle), name_of(trap.cause),
                 {{"mepc", Detail::Address{trap.pc}}, {"mtval", Detail::Address{trap.value}}});
    enter(cycle, handler, {});
  }

  void resumed(Cycles cycle, std::uint32_t target) override {
    if (hidden_ != 0) {
      --hidden_;
      return;
    }
    if (const auto trap = innermost([](auto& f) { return f.is_trap; })) leave_to(cycle, *trap);
    unwind_to(cycle, target);
  }

  void fell_asleep(Cycles cycle) override { track_.begin(clock_.edge(cycle), "asleep in wfi"); }
  void woke(Cycles cycle) override { track_.end(clock_.edge(cycle)); }

 private:
  struct Frame {
    const Symbol* function = nullptr;
    std::optional<std::uint32_t> returns_to;
    bool is_trap = false;
  };

  /// Whether one more call is too deep to be shown. It counts those that are.
  bool hides() {
    if (frames_.size() >= deepest) ++hidden_;
    return hidden_ != 0;
  }

  template <typename Test>
  [[nodiscard]] std::optional<std::size_t> innermost(Test test) const {
    const auto found = std::find_if(frames_.rbegin(), frames_.rend(), test);
    if (found == frames_.rend()) return std::nullopt;
    return static_cast<std::size_t>(frames_.rend() - found) - 1;
  }

  void enter(Cycles cycle, std::uint32_t address, std::optional<std::uint32_t> returns_to) {
    const Symbol* const function = image_.function_at(address);
    frames_.push_back({function, returns_to});
    track_.begin(clock_.edge(cycle), function != nullptr ? std::string(function->name)
                                                         : fmt::format("{:#010x}", address));
  }

  void leave_to(Cycles cycle, std::size_t depth) {
    for (; frames_.size() > depth; frames_.pop_back()) track_.end(clock_.edge(cycle));
  }

  /// Another function takes the innermost one's place, as in a tail call.
  void go_on_at(Cycles cycle, std::uint32_t target) {
    const Frame present = frames_.back();
    if (present.function == image_.function_at(target)) return;
    leave_to(cycle, frames_.size() - 1);
    enter(cycle, target, present.returns_to);
  }

  /// For a return to where no call came from, as by longjmp or a switch of tasks.
  void unwind_to(Cycles cycle, std::uint32_t target) {
    const Symbol* const function = image_.function_at(target);
    const auto holder = innermost([&](auto& f) { return !f.is_trap && f.function == function; });
    holder ? leave_to(cycle, *holder + 1) : go_on_at(cycle, target);
  }

  Track& track_;
  Clock clock_;
  ElfImage image_;
  std::vector<Frame> frames_;  ///< the first and the last are functions
  std::size_t hidden_ = 0;
};

}  // namespace pqvp
