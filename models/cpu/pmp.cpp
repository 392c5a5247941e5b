#include "models/cpu/pmp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace pqvp {
namespace {

constexpr unsigned readable = 1, writable = 2, executable = 4, locked = 0x80;
constexpr unsigned matching = 0x18, tor = 0x08, na4 = 0x10, napot = 0x18;
constexpr std::uint64_t address_space = std::uint64_t{1} << 32U;

}  // namespace

std::uint32_t Pmp::config(unsigned index) const {
  std::uint32_t value = 0;
  for (unsigned i = 0; i < 4; ++i) value |= std::uint32_t{configs_.at((4 * index) + i)} << (8 * i);
  return value;
}

void Pmp::set_config(unsigned index, std::uint32_t value) {
  for (unsigned i = 0; i < 4; ++i) {
    std::uint8_t& config = configs_.at((4 * index) + i);
    unsigned wanted = value >> (8 * i) & (readable | writable | executable | matching | locked);
    if ((wanted & readable) == 0) wanted &= ~writable;  // write-only is reserved
    if ((config & locked) == 0) config = static_cast<std::uint8_t>(wanted);
  }
  cut_pieces();
}

void Pmp::set_address(unsigned index, std::uint32_t value) {
  const bool base_of_locked =
      index + 1 < entries && (configs_.at(index + 1) & (locked | matching)) == (locked | tor);
  if ((configs_.at(index) & locked) != 0 || base_of_locked) return;
  addresses_.at(index) = value;
  cut_pieces();
}

Stretch Pmp::range_of(unsigned entry) const {
  const std::uint64_t address = std::uint64_t{addresses_[entry]} * 4;
  switch (configs_[entry] & matching) {
    case tor:
      return {entry == 0 ? 0 : std::uint64_t{addresses_[entry - 1]} * 4, address};
    case na4:
      return {address, address + 4};
    case napot: {
      const auto ones = static_cast<unsigned>(std::countr_one(addresses_[entry]));
      const std::uint64_t bytes = std::uint64_t{8} << ones;
      return {address & ~(bytes - 1), (address | (bytes - 1)) + 1};
    }
    default:
      return {};
  }
}

void Pmp::cut_pieces() {
  std::array<Stretch, entries> ranges;
  for (unsigned entry = 0; entry < entries; ++entry) ranges[entry] = range_of(entry);
  pieces_.clear();
  for (std::uint64_t first = 0; first < address_space;) {
    Piece piece{first, 0};
    std::uint64_t end = address_space;
    for (; piece.entry < entries; ++piece.entry) {
      const Stretch& range = ranges[piece.entry];
      if (range.first > first) end = std::min(end, range.first);
      if (!range.holds(first, 1)) continue;
      end = std::min(end, range.end);
      break;
    }
    pieces_.push_back(piece);
    first = end;
  }
}

std::vector<Pmp::Piece>::const_iterator Pmp::piece_at(std::uint32_t address) const {
  return std::ranges::upper_bound(pieces_, std::uint64_t{address}, {}, &Piece::first) - 1;
}

Stretch Pmp::allowed(Right right, std::uint32_t address, bool user) const {
  const auto allows = [&](const Piece& piece) {
    if (piece.entry == entries) return !user;
    const unsigned config = configs_[piece.entry];
    return (config & static_cast<unsigned>(right)) != 0 || (!user && (config & locked) == 0);
  };
  auto first = piece_at(address);
  const auto end = std::find_if_not(first, pieces_.end(), allows);
  if (end == first) return {};
  while (first != pieces_.begin() && allows(first[-1])) --first;
  return {first->first, end == pieces_.end() ? address_space : end->first};
}

std::string Pmp::refusal(Right right, std::uint32_t address, bool user) const {
  const char* const verb = right == Right::read    ? "read"
                           : right == Right::write ? "write"
                                                   : "execute";
  const unsigned entry = piece_at(address)->entry;
  if (entry == entries) {
    return fmt::format("no PMP entry covers {:#x}, so user mode may not {} it", address, verb);
  }
  const Stretch range = range_of(entry);
  return fmt::format("PMP entry {}, for {:#x} to {:#x}, {}does not let {} mode {}", entry,
                     range.first, std::min(range.end, address_space) - 1,
                     user ? "" : "is locked and ", user ? "user" : "machine", verb);
}

}  // namespace pqvp
