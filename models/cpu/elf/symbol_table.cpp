#include "models/cpu/elf/symbol_table.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pqvp {
namespace {

std::uint64_t end_of(const Symbol& symbol) { return std::uint64_t{symbol.address} + symbol.bytes; }

/// Of several names for one address, the first in this order is shown. Linker scripts mark
/// boundaries with names that start with two underscores, and those say least.
auto rank(const SymbolTable::Entry& entry) {
  const Symbol& symbol = entry.symbol;
  return std::tuple(symbol.address, ~symbol.bytes, symbol.name.starts_with("__"), !entry.global);
}

}  // namespace

SymbolTable::SymbolTable(std::vector<Entry> entries) : entries_(std::move(entries)) {
  std::ranges::stable_sort(entries_, {}, rank);
  std::uint64_t sized_reach = 0;
  bool after_label = false;
  for (const Entry& entry : entries_) {
    Symbol symbol = entry.symbol;
    if (entry.section_end == 0) continue;
    if (!placed_.empty() && placed_.back().address == symbol.address) continue;
    const bool is_label = symbol.bytes == 0;
    if (is_label && symbol.address < sized_reach) continue;
    if (after_label) {
      Symbol& label = placed_.back();
      label.bytes = std::min(label.bytes, symbol.address - label.address);
    }
    if (is_label) {
      symbol.bytes = static_cast<std::uint32_t>(entry.section_end - symbol.address);
    } else {
      sized_reach = std::max(sized_reach, end_of(symbol));
    }
    after_label = is_label;
    placed_.push_back(symbol);
  }
  for (const Symbol& symbol : placed_) {
    reach_.push_back(std::max(reach_.empty() ? 0 : reach_.back(), end_of(symbol)));
  }
}

std::optional<std::uint32_t> SymbolTable::address_of(std::string_view name) const {
  std::optional<std::uint32_t> local;
  for (const Entry& entry : entries_) {
    if (entry.symbol.name != name) continue;
    if (entry.global) return entry.symbol.address;
    if (!local) local = entry.symbol.address;
  }
  return local;
}

const Symbol* SymbolTable::sized_below(std::uint32_t address) const {
  const auto start = [](const Entry& entry) { return entry.symbol.address; };
  for (auto it = std::ranges::lower_bound(entries_, address, {}, start); it != entries_.begin();) {
    const Entry& entry = *--it;
    if (entry.section_end != 0 && entry.symbol.bytes != 0 && end_of(entry.symbol) < address) {
      return &entry.symbol;
    }
  }
  return nullptr;
}

const Symbol* SymbolTable::at(std::uint32_t address) const {
  auto count = static_cast<std::size_t>(
      std::ranges::upper_bound(placed_, address, {}, &Symbol::address) - placed_.begin());
  for (; count > 0 && address < reach_[count - 1]; --count) {
    if (address < end_of(placed_[count - 1])) return &placed_[count - 1];
  }
  return nullptr;
}

}  // namespace pqvp
