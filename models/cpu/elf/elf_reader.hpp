#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/kernel/input_error.hpp"

namespace pqvp {

static_assert(std::endian::native == std::endian::little, "ELF records are copied as they are");

/// The one way to an ELF file's bytes, so that every read is checked.
class ElfReader {
 public:
  ElfReader(std::span<const std::uint8_t> bytes, std::string_view name)
      : bytes_(bytes), name_(name) {}

  /// `why` follows the file's name.
  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError("", fmt::format("{} {}", name_, why));
  }

  [[noreturn]] void refuse_as_damaged(std::string_view why) const {
    refuse(fmt::format("is damaged: {}; link it again", why));
  }

  [[nodiscard]] std::span<const std::uint8_t> slice(std::uint64_t offset, std::uint64_t size,
                                                    std::string_view what) const {
    if (offset + size > bytes_.size()) {
      refuse(
          fmt::format("is truncated: it has {} bytes, but needs {} for {}; copy or link it again",
                      bytes_.size(), offset + size, what));
    }
    return bytes_.subspan(offset, size);
  }

  template <typename Record>
  [[nodiscard]] std::vector<Record> table(std::uint32_t offset, std::uint32_t count,
                                          std::uint32_t record_bytes, std::string_view what) const {
    if (count == 0) return {};
    if (record_bytes != sizeof(Record)) {
      refuse_as_damaged(
          fmt::format("{} has entries of {} bytes, not {}", what, record_bytes, sizeof(Record)));
    }
    const auto source = slice(offset, std::uint64_t{count} * sizeof(Record), what);
    std::vector<Record> records(count);
    std::memcpy(records.data(), source.data(), source.size());
    return records;
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::string_view name_;
};

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace pqvp
