#include "platforms/machine/stack_limits.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace pqvp {

StackLimits::StackLimits(const ElfImage& image, GuestMemory& memory,
                         const std::vector<Window>& memories)
    : image_(image), memory_(memory), memories_(memories) {
  // As `sbrk` names it in picolibc and in newlib.
  for (const char* name : {"brk", "__brk", "heap_end", "heap_end.0"}) {
    const auto address = image.address_of(name);
    const Symbol* const variable = address ? image.sized_symbol_below(*address + 5) : nullptr;
    if (variable == nullptr || variable->name != name || variable->is_code) continue;
    heap_end_ = Watchpoint{.address = *address, .bytes = 4, .on_write = true};
    return;
  }
}

StackLimits::Limit StackLimits::under(std::uint32_t sp) const {
  // Hand-written code may keep any number in sp.
  const auto holds_it = [&](const Window& memory) { return memory.holds(sp - 1); };
  if (sp % 4 != 0 || std::ranges::none_of(memories_, holds_it)) return {};
  const Symbol* const symbol = image_.sized_symbol_below(sp);
  const Limit fixed = symbol ? Limit{symbol->address + symbol->bytes, symbol->name} : Limit{};
  std::array<std::uint8_t, 4> bytes{};
  if (heap_end_) memory_.read(heap_end_->address, bytes);
  const auto heap_end = std::bit_cast<std::uint32_t>(bytes);
  return fixed.floor < heap_end && heap_end < sp ? Limit{heap_end, "the heap"} : fixed;
}

}  // namespace pqvp
