#include "models/interconnect/address_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"

namespace pqvp {

void AddressMap::add(const Window& window) {
  const auto extent = [](const Window& w) {
    return fmt::format("{} ({:#010x} to {:#010x})", w.name, w.base, w.last());
  };
  if (window.size == 0 || window.last() > UINT32_MAX) {
    throw InputError(window.name + ".base",
                     fmt::format("puts {} past the end of the 32-bit address space; lower its base "
                                 "or its size",
                                 extent(window)));
  }
  for (const Window& other : windows_) {
    if (window.base <= other.last() && other.base <= window.last()) {
      throw InputError(window.name + ".base",
                       fmt::format("makes {} overlap {}; move one of them or make it smaller",
                                   extent(window), extent(other)));
    }
  }
  windows_.push_back(window);
}

Window AddressMap::hole_at(std::uint64_t address) const {
  std::uint64_t first = 0;
  std::uint64_t last = UINT64_MAX;
  for (const Window& window : windows_) {
    if (window.last() < address) first = std::max(first, window.last() + 1);
    if (window.base > address) last = std::min(last, window.base - 1);
  }
  return {.base = first, .size = last - first + 1};
}

}  // namespace pqvp
