#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pqvp {

/// The addresses at which a device answers.
struct Window {
  std::string name;
  std::uint64_t base = 0;
  std::uint64_t size = 0;

  [[nodiscard]] std::uint64_t last() const { return base + size - 1; }
  [[nodiscard]] bool holds(std::uint64_t address) const { return address - base < size; }
};

/// The windows of a 32-bit address space, numbered in the order of their adding.
class AddressMap {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  /// Throws an InputError, for the key NAME.base, if the window overlaps another or does not fit.
  void add(const Window& window);

  /// The window that holds all of these bytes, or `none`.
  [[nodiscard]] std::size_t find(std::uint64_t address, std::uint64_t bytes) const {
    for (std::size_t i = 0; i < windows_.size(); ++i) {
      const std::uint64_t offset = address - windows_[i].base;
      if (offset < windows_[i].size) return bytes <= windows_[i].size - offset ? i : none;
    }
    return none;
  }

  /// The largest stretch around an unmapped address in which nothing answers.
  [[nodiscard]] Window hole_at(std::uint64_t address) const;

  const Window& operator[](std::size_t index) const { return windows_[index]; }

 private:
  std::vector<Window> windows_;
};

}  // namespace pqvp
