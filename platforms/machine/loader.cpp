#include "platforms/machine/loader.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

/// The parts of `wanted` that lie in one of `windows`.
std::vector<Window> overlaps(const Window& wanted, const std::vector<Window>& windows) {
  std::vector<Window> parts;
  for (const Window& window : windows) {
    const std::uint64_t base = std::max(wanted.base, window.base);
    const std::uint64_t end = std::min(wanted.base + wanted.size, window.base + window.size);
    if (base < end) parts.push_back({window.name, base, end - base});
  }
  return parts;
}

bool covered(const Window& wanted, const std::vector<Window>& windows) {
  std::uint64_t bytes = 0;
  for (const Window& part : overlaps(wanted, windows)) bytes += part.size;
  return bytes == wanted.size;
}

std::string listed(const std::vector<Window>& memories) {
  std::vector<std::string> texts;
  texts.reserve(memories.size());
  for (const Window& memory : memories) {
    texts.push_back(
        fmt::format("{} is at {:#x} to {:#x}", memory.name, memory.base, memory.last()));
  }
  return texts.empty() ? "the platform has none" : fmt::format("{}", fmt::join(texts, ", "));
}

/// With -Ttext alone, a linker puts the file's own headers below the code: in one page with its
/// notes, before padding of any length, or in a segment of their own.
std::size_t headers_below_memory(const Segment& segment, const ElfImage& image,
                                 const std::vector<Window>& memories) {
  constexpr std::uint64_t page_bytes = 4096;
  const auto parts = overlaps({"", segment.load_address, segment.bytes.size()}, memories);
  if (segment.bytes.data() != image.bytes().data()) return 0;
  const std::uint64_t below =
      parts.empty() ? segment.bytes.size()
                    : std::ranges::min(parts, {}, &Window::base).base - segment.load_address;
  if (!parts.empty() && below == page_bytes && segment.load_address % page_bytes == 0) return below;
  Elf32_Ehdr header{};
  std::memcpy(&header, image.bytes().data(), sizeof header);
  const std::uint64_t headers =
      header.e_phoff + (std::uint64_t{header.e_phnum} * header.e_phentsize);
  const auto padding = segment.bytes.first(below).subspan(std::min(headers, below));
  return std::ranges::count(padding, 0) == std::ssize(padding) ? below : 0;
}

/// The memory in which the bytes would lie if it were larger, where the program uses its start.
const Window* memory_below(std::uint64_t address, const ElfImage& image,
                           const std::vector<Window>& memories) {
  constexpr std::uint64_t reach = 64U << 20U;
  const Window* found = nullptr;
  for (const Window& memory : memories) {
    if (memory.base > address || address - memory.base >= memory.size + reach) continue;
    if (found == nullptr || memory.base > found->base) found = &memory;
  }
  const auto uses_it = [&](const Segment& each) { return found->holds(each.run_address); };
  return found != nullptr && std::ranges::any_of(image.segments(), uses_it) ? found : nullptr;
}

/// Of memories that the program overflows, with its segments or with the stack that it names.
void require_sizes(const ElfImage& image, const std::string& file,
                   const std::vector<Window>& memories, const std::vector<Window>& scratch) {
  std::vector<Window> parts;
  for (const Segment& segment : image.segments()) {
    parts.push_back({"code or data", segment.load_address, segment.bytes.size()});
    parts.push_back({"code or data", segment.run_address, segment.memory_bytes});
  }
  if (const auto top = image.address_of("__stack")) parts.push_back({"its stack", *top - 1, 1});
  std::ranges::sort(parts, std::greater{}, &Window::last);
  for (const Window& part : parts) {
    if (part.size == 0 || covered(part, memories)) continue;
    const Window* const memory = memory_below(part.base, image, memories);
    if (memory == nullptr) continue;
    refuse_size(*memory, scratch, part.last() + 1,
                fmt::format("{} is linked with {} up to {:#x}", file, part.name, part.last()),
                ", or link the program for this memory (in the kit, with RAM)");
  }
}

}  // namespace

void refuse_size(const Window& memory, const std::vector<Window>& scratch, std::uint64_t end,
                 const std::string& why, const char* or_else) {
  std::string traffic;
  for (const Window& taken : scratch) {
    if (!memory.holds(taken.base)) continue;
    end = ((end + taken.size - 1) / taken.size * taken.size) + taken.size;
    traffic += fmt::format(", and {} takes {} KiB", taken.name, taken.size >> 10U);
  }
  const std::string size = memory.size % 1024 == 0 ? fmt::format("{} KiB", memory.size >> 10U)
                                                   : fmt::format("{} bytes", memory.size);
  throw InputError(memory.name + ".size",
                   fmt::format("is {}, but {}{}; make it at least {} KiB{}", size, why, traffic,
                               (end - memory.base + 1023) >> 10U, or_else));
}

Loader::Loader(const ElfImage& image, const std::string& file, const std::vector<Window>& memories,
               const std::vector<Window>& scratch) {
  require_sizes(image, file, memories, scratch);
  const auto refuse = [&](const std::string& what) {
    throw InputError("", fmt::format("{} {}, where there is no memory ({}); link it for this "
                                     "platform, or change a memory's base or size",
                                     file, what, listed(memories)));
  };
  for (const Segment& segment : image.segments()) {
    const std::size_t skipped = headers_below_memory(segment, image, memories);
    const Window loaded{"", segment.load_address + skipped, segment.bytes.size() - skipped};
    if (!covered(loaded, memories)) {
      refuse(fmt::format("loads {:#x} to {:#x}, in part or all", loaded.base, loaded.last()));
    }
    parts_.push_back({static_cast<std::uint32_t>(loaded.base), segment.bytes.subspan(skipped)});

    // A tail outside memory may be how the program names a device's registers.
    const Window tail{"", std::uint64_t{segment.run_address} + segment.bytes.size(),
                      segment.memory_bytes - segment.bytes.size()};
    const auto zeros = overlaps(tail, memories);
    if (!zeros.empty() && !covered(tail, memories)) {
      refuse(fmt::format("keeps data at {:#x} to {:#x}, in part", tail.base, tail.last()));
    }
    zeros_.insert(zeros_.end(), zeros.begin(), zeros.end());
    for (const Window& used : {loaded, tail}) {
      for (const Window& clash : overlaps(used, scratch)) {
        throw InputError("", fmt::format("{} uses {:#x}, in the last 4 KiB of a memory, which {} "
                                         "overwrites; link it lower, or make the memory larger",
                                         file, clash.base, clash.name));
      }
    }
  }
  for (const auto& [address, bytes] : image.uninitialised()) {
    std::ranges::copy(overlaps({"", address, bytes}, memories), std::back_inserter(kept_));
  }
  if (!covered({"", image.entry(), 2}, memories)) {
    refuse(fmt::format("starts at {:#x}", image.entry()));
  }
}

void Loader::reload(GuestMemory& memory) const {
  std::vector<std::vector<std::uint8_t>> saved;
  for (const Window& range : kept_) memory.read(range.base, saved.emplace_back(range.size));
  load(memory);
  for (std::size_t i = 0; i < kept_.size(); ++i) memory.write(kept_[i].base, saved[i]);
}

void Loader::load(GuestMemory& memory) const {
  const std::vector<std::uint8_t> zeros(1U << 16U);
  for (const Window& range : zeros_) {
    for (std::uint64_t done = 0; done < range.size; done += zeros.size()) {
      memory.write(
          static_cast<std::uint32_t>(range.base + done),
          std::span(zeros).first(std::min<std::uint64_t>(zeros.size(), range.size - done)));
    }
  }
  for (const auto& [address, bytes] : parts_) memory.write(address, bytes);
}

}  // namespace pqvp
