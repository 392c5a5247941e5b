#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/cpu/debug.hpp"
#include "models/cpu/semihosting/call_error.hpp"

namespace pqvp {

/// Follows a program's pointers. Whatever gives no count throws CallError at a bad one.
class GuestAccess {
 public:
  explicit GuestAccess(GuestMemory& memory) : memory_(memory) {}

  [[noreturn]] static void fail_at(std::uint64_t address) {
    throw CallError(EFAULT, fmt::format("a call points to {:#010x}, where there is no memory for "
                                        "it; check the pointer and the length",
                                        address));
  }

  std::size_t load_some(std::uint64_t address, std::span<std::uint8_t> bytes) {
    return memory_.read(address, below_top(address, bytes));
  }

  std::size_t store_some(std::uint64_t address, std::span<const std::uint8_t> bytes) {
    return memory_.write(address, below_top(address, bytes));
  }

  void load(std::uint64_t address, std::span<std::uint8_t> bytes) {
    if (const auto count = load_some(address, bytes); count < bytes.size())
      fail_at(address + count);
  }

  void store(std::uint64_t address, std::span<const std::uint8_t> bytes) {
    if (const auto count = store_some(address, bytes); count < bytes.size()) {
      fail_at(address + count);
    }
  }

  template <std::size_t Count>
  std::array<std::uint32_t, Count> load_words(std::uint32_t address) {
    std::array<std::uint8_t, 4 * Count> bytes{};
    load(address, bytes);
    std::array<std::uint32_t, Count> words{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      words[i / 4] |= std::uint32_t{bytes[i]} << (8 * (i % 4));
    }
    return words;
  }

  void store_words(std::uint64_t address, std::initializer_list<std::uint32_t> words) {
    std::vector<std::uint8_t> bytes;
    for (const std::uint32_t word : words) {
      for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(word >> shift);
    }
    store(address, bytes);
  }

  std::string load_name(std::uint32_t address, std::uint32_t length) {
    if (length > max_name_bytes) throw CallError(ENAMETOOLONG);
    std::vector<std::uint8_t> bytes(length);
    load(address, bytes);
    return {bytes.begin(), bytes.end()};
  }

  /// With its final NUL, if both fit in `room` bytes.
  void store_string(std::uint32_t address, std::uint32_t room, const std::string& text) {
    if (text.size() >= room) throw CallError(E2BIG);
    store(address, {reinterpret_cast<const std::uint8_t*>(text.c_str()), text.size() + 1});
  }

 private:
  static constexpr std::uint32_t max_name_bytes = 1024;

  /// A buffer does not wrap round the address space.
  template <typename Byte>
  static std::span<Byte> below_top(std::uint64_t address, std::span<Byte> bytes) {
    constexpr std::uint64_t top = std::uint64_t{1} << 32U;
    return bytes.first(std::min<std::uint64_t>(bytes.size(), top - std::min(address, top)));
  }

  GuestMemory& memory_;
};

}  // namespace pqvp
