#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

namespace pqvp {

/// The high-water mark of the deepest stack, from the values that the stack pointer takes.
/// It also tells when a stack would pass its floor.
class StackGauge {
 public:
  /// How far a stack may grow that holds the word below this address. It is asked only once for
  /// each stack that comes into use, and again before any refusal.
  std::function<std::uint32_t(std::uint32_t sp)> floor_under;

  /// Whether it may be adjusted to this. After a refusal it may, until it is given another value.
  bool admits(std::uint32_t sp) { return sp >= floor_ || finds_room(sp); }
  /// The value that was last refused, once.
  std::optional<std::uint32_t> take_refused() { return std::exchange(refused_, std::nullopt); }
  void forget_floor() { floor_ = sp_; }
  [[nodiscard]] std::uint32_t sp() const { return sp_; }
  /// The address above a word that is surely the stack's. A variable that ends at sp may be an
  /// empty stack's own array, but is the neighbour of any other.
  [[nodiscard]] std::uint32_t above_own_word() const {
    return sp_ == stacks_[0].top ? sp_ : sp_ + 4;
  }

  /// Another register gets this, by taking something off the stack pointer. Clang's `alloca` then
  /// aligns it and moves it there.
  void carve(std::uint32_t value) { carved_ = value; }
  /// Whether it is given such a value, which is an adjustment and no other stack.
  bool takes_carved(std::uint32_t sp) {
    constexpr std::uint32_t widest_alignment = 4096;
    if (!carved_ || *carved_ - sp >= widest_alignment) return false;
    carved_.reset();
    return true;
  }

  /// Something was added to it.
  void adjusted(std::uint32_t sp) {
    sp_ = sp;
    if (sp > stacks_[0].top) replaced(sp);
    Stack& stack = stacks_[0];
    stack.bytes = std::max(stack.bytes, stack.top - sp);
    deepest_ = std::max(deepest_, stack.bytes);
  }
  /// It was given a value. One outside all that stacks have used so far begins another.
  void replaced(std::uint32_t sp) {
    floor_ = sp_ = sp;
    auto* found = std::ranges::find_if(stacks_, [&](Stack s) { return s.top - sp <= s.bytes; });
    if (found == stacks_.end()) *--found = {sp, 0};
    std::rotate(stacks_.begin(), found, found + 1);
  }

  [[nodiscard]] std::uint32_t deepest() const { return deepest_; }

 private:
  struct Stack {
    std::uint32_t top = 0;
    std::uint32_t bytes = 0;
  };

  [[gnu::noinline]] bool finds_room(std::uint32_t sp) {
    floor_ = floor_under ? floor_under(above_own_word()) : 0;
    if (sp >= floor_) return true;
    refused_ = sp;
    floor_ = 0;
    return false;
  }

  std::uint32_t sp_ = 0;
  std::uint32_t floor_ = 0;
  std::optional<std::uint32_t> refused_;
  std::optional<std::uint32_t> carved_;
  std::array<Stack, 32> stacks_{};  ///< the one in use first
  std::uint32_t deepest_ = 0;
};

/// Adds up cycles by the activity that firmware has marked; see models/crypto/activity.h.
class ActivityClock {
 public:
  static constexpr std::uint32_t count = 32;
  /// By activity; 0 has the cycles outside any mark.
  using Totals = std::array<std::int64_t, count>;

  /// Enters an activity in this cycle, or with 0 leaves the innermost.
  void mark(std::uint8_t activity, std::int64_t cycle) {
    totals_[innermost()] += cycle - since_;
    since_ = cycle;
    if (activity == 0) {
      depth_ -= depth_ != 0 ? 1 : 0;
    } else if (++depth_ < nest_.size()) {
      nest_[depth_] = activity;
    }
  }
  void leave_all(std::int64_t cycle) {
    mark(0, cycle);
    depth_ = 0;
  }

  [[nodiscard]] Totals until(std::int64_t cycle) const {
    Totals totals = totals_;
    totals[innermost()] += cycle - since_;
    return totals;
  }

 private:
  [[nodiscard]] std::uint8_t innermost() const { return nest_[std::min(depth_, nest_.size() - 1)]; }

  Totals totals_{};
  std::array<std::uint8_t, 32> nest_{};
  std::size_t depth_ = 0;
  std::int64_t since_ = 0;
};

}  // namespace pqvp
