#include "models/cpu/memory_port.hpp"

#include <algorithm>
#include <bit>

namespace pqvp {

MemoryPort::MemoryPort(const char* name, InitiatorSocket& socket, Hart& hart)
    : link_(name, *this), hart_(hart) {
  link_.socket.bind(socket);
}

void MemoryPort::add_memory(std::uint64_t base, std::uint64_t size) {
  // As for the memory itself, calloc's untouched pages cost nothing.
  auto* const marks = static_cast<std::uint8_t*>(std::calloc((size / 4) + 2, 1));
  if (marks == nullptr) throw std::bad_alloc();
  rams_.push_back({base, base + size, std::unique_ptr<std::uint8_t, Free>(marks)});
}

const MemoryPort::Ram* MemoryPort::find(std::uint32_t address, std::size_t bytes) const {
  for (const Ram& ram : rams_) {
    if (ram.base <= address && address + bytes <= ram.end) return &ram;
  }
  return nullptr;
}

const MemoryPort::Region* MemoryPort::region_of(std::uint32_t address, std::size_t bytes) const {
  for (const Region& region : regions_) {
    if (region.base <= address && address + bytes <= region.end) return &region;
  }
  return nullptr;
}

Window MemoryPort::part_of_line(std::uint32_t address, std::uint32_t line_bytes) const {
  const std::uint64_t line = address & ~(line_bytes - 1);
  const Ram* const holder = find(address, 1);
  const auto meets_it = [&](const Ram& r) { return r.base < line + line_bytes && line < r.end; };
  const Ram& ram = holder != nullptr ? *holder : *std::ranges::find_if(rams_, meets_it);
  const std::uint64_t base = std::max(line, ram.base);
  return {.base = base, .size = std::min(line + line_bytes, ram.end) - base};
}

bool MemoryPort::aim_at(FastMemory& fast, std::uint32_t address, const Stretch& allowed) {
  const Region* const region = region_of(address & ~3U, 4);
  if (region == nullptr || !allowed.holds(address, 1)) return false;
  const std::uint64_t base = std::max((region->base + 3) / 4 * 4, allowed.first);
  fast.base = static_cast<std::uint32_t>(base);
  fast.words = static_cast<std::uint32_t>((std::min(region->end, allowed.end) - base) / 4);
  fast.bytes = region->bytes + (base - region->base);
  fast.marks = region->ram->mark_of(base);
  return true;
}

void MemoryPort::open(std::uint32_t line, std::uint32_t bytes, std::uint8_t marks) {
  for (const Ram& ram : rams_) {
    for (std::uint8_t& mark : ram.marks_of(line, bytes)) {
      mark = (mark & ~(open_to_loads | open_to_stores)) | marks;
    }
  }
}

void MemoryPort::copy_line(tlm::tlm_command command, std::uint32_t line,
                           std::span<std::uint8_t> data) {
  for (const Ram& ram : rams_) {
    const std::uint64_t from = std::max<std::uint64_t>(line, ram.base);
    const std::uint64_t to = std::min(line + data.size(), ram.end);
    if (from < to) debug(command, from, data.subspan(from - line, to - from));
  }
}

bool MemoryPort::access(tlm::tlm_command command, std::uint32_t address,
                        std::span<std::uint8_t> data) {
  return transport(region_of(address, data.size()), command, address, data);
}

bool MemoryPort::transport(const Region* region, tlm::tlm_command command, std::uint32_t address,
                           std::span<std::uint8_t> data) {
  if (region != nullptr) {
    std::uint8_t* const bytes = region->bytes + (address - region->base);
    if (command == tlm::TLM_READ_COMMAND) {
      std::copy_n(bytes, data.size(), data.begin());
    } else {
      std::ranges::copy(data, bytes);
    }
    return true;
  }
  sc_core::sc_time ignored;
  prepare(payload_, command, address, data);
  link_.socket->b_transport(payload_, ignored);
  const bool ok = payload_.is_response_ok();
  if (payload_.is_dmi_allowed() && region_of(address, 1) == nullptr) ask_for_dmi(address);
  return ok;
}

void MemoryPort::ask_for_dmi(std::uint32_t address) {
  prepare(payload_, tlm::TLM_WRITE_COMMAND, address, {});
  tlm::tlm_dmi dmi;
  if (!link_.socket->get_direct_mem_ptr(payload_, dmi) || !dmi.is_read_write_allowed()) return;
  const Ram* const ram = find(address, 1);
  const auto base = std::max<std::uint64_t>(dmi.get_start_address(), ram->base);
  const auto last = std::min<std::uint64_t>(dmi.get_end_address(), ram->end - 1);
  regions_.push_back({ram, base, last + 1, dmi.get_dmi_ptr() + (base - dmi.get_start_address())});
}

void MemoryPort::on_invalidate(std::uint64_t first, std::uint64_t last) {
  std::erase_if(regions_, [&](const Region& r) { return first < r.end && r.base <= last; });
  hart_.loads.words = hart_.stores.words = 0;
}

std::size_t MemoryPort::debug(tlm::tlm_command command, std::uint32_t address,
                              std::span<std::uint8_t> data) {
  // Each target answers only for its own part.
  std::size_t done = 0;
  while (done < data.size() && address + done <= UINT32_MAX) {
    Payload payload;
    prepare(payload, command, address + done, data.subspan(done));
    const unsigned reached = link_.socket->transport_dbg(payload);
    if (reached == 0) break;
    done += reached;
  }
  return done;
}

std::optional<std::uint16_t> MemoryPort::fetch(std::uint32_t address) {
  std::array<std::uint8_t, 2> bytes{};
  const Ram* const ram = find(address, bytes.size());
  if (ram == nullptr) return std::nullopt;
  const Region* const region = region_of(address, bytes.size());
  if (!transport(region, tlm::TLM_READ_COMMAND, address, bytes)) return std::nullopt;
  if (std::uint8_t* mark = ram->mark_of(address); (*mark & holds_code) == 0) {
    *mark |= holds_code;
    fetched_.push_back(mark);
  }
  return std::bit_cast<std::uint16_t>(bytes);
}

void MemoryPort::forget_fetches() {
  for (std::uint8_t* mark : fetched_) *mark &= ~holds_code;
  fetched_.clear();
}

std::span<std::uint8_t> MemoryPort::Ram::marks_of(std::uint64_t address,
                                                  std::uint64_t bytes) const {
  const std::uint64_t from = std::max(address, base);
  const std::uint64_t to = std::min(address + bytes, end);
  if (from >= to) return {};
  return {mark_of(from), mark_of(to - 1) + 1};
}

bool MemoryPort::has_fetched(std::uint32_t address, std::size_t bytes) const {
  const auto is_code = [](std::uint8_t mark) { return (mark & holds_code) != 0; };
  return std::ranges::any_of(rams_, [&](const Ram& ram) {
    return std::ranges::any_of(ram.marks_of(address, bytes), is_code);
  });
}

void MemoryPort::watch(std::vector<Watchpoint> ranges) {
  const auto change = [&](const Watchpoint& range, std::uint8_t keep, std::uint8_t set) {
    for (const Ram& ram : rams_) {
      for (std::uint8_t& mark : ram.marks_of(range.address, range.bytes))
        mark = (mark & keep) | set;
    }
  };
  for (const Watchpoint& range : watched_) {
    change(range, 0xFF ^ watched_for_loads ^ watched_for_stores, 0);
  }
  watched_ = std::move(ranges);
  for (const Watchpoint& range : watched_) {
    change(range, 0xFF, range.on_read ? watched_for_loads : watched_for_stores);
  }
}

}  // namespace pqvp
