#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

namespace pqvp {

/// A queue that allocates only to grow. std::deque allocates as its contents move on, which a
/// queue that every burst passes cannot afford.
template <typename T>
class Fifo {
 public:
  Fifo() : Fifo(0) {}
  /// Of so many `T{}`.
  explicit Fifo(std::size_t size) : ring_(std::bit_ceil(size)), end_(size) {}

  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] std::size_t size() const { return end_ - first_; }
  T& operator[](std::size_t i) { return ring_[(first_ + i) & mask_]; }
  T& front() { return ring_[first_ & mask_]; }
  [[nodiscard]] const T& front() const { return ring_[first_ & mask_]; }
  T& back() { return ring_[(end_ - 1) & mask_]; }

  void pop_front() { ++first_; }
  void push_back(const T& value) {
    if (size() > mask_) [[unlikely]]
      grow();
    ring_[end_++ & mask_] = value;
  }

 private:
  [[gnu::noinline]] void grow() {
    std::ranges::rotate(ring_, ring_.begin() + (first_ & mask_));
    first_ = 0;
    end_ = ring_.size();
    ring_.resize(2 * end_);
    mask_ = ring_.size() - 1;
  }

  std::vector<T> ring_;
  std::size_t mask_ = ring_.size() - 1;
  std::size_t first_ = 0;
  std::size_t end_;
};

}  // namespace pqvp
