#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/cpu/debug.hpp"
#include "models/cpu/elf/elf_image.hpp"
#include "models/interconnect/address_map.hpp"

namespace pqvp {

/// Tells how far a stack may grow: down to the nearest function or variable, or to the part of the
/// C library's heap that is in use. A stack inside an array or the heap has the whole of that.
class StackLimits {
 public:
  struct Limit {
    std::uint32_t floor = 0;
    std::string_view below;  ///< the name of what ends there
  };

  StackLimits(const ElfImage& image, GuestMemory& memory, const std::vector<Window>& memories);

  [[nodiscard]] Limit under(std::uint32_t sp) const;
  /// The variable that holds the heap's end. A store to it outdates any limit.
  [[nodiscard]] const std::optional<Watchpoint>& heap_end() const { return heap_end_; }

 private:
  const ElfImage& image_;
  GuestMemory& memory_;
  const std::vector<Window>& memories_;
  std::optional<Watchpoint> heap_end_;
};

}  // namespace pqvp
