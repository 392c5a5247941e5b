#pragma once

#include <cstdint>
#include <iostream>

#include "platforms/devices/digest.hpp"

namespace pqvp {

/// The firmware's standard output. It passes everything on, and keeps a hash of it.
class Console final : private std::streambuf {
 public:
  std::ostream stream{this};

  /// FNV-1a.
  [[nodiscard]] std::uint64_t digest() const { return digest_.value(); }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  int_type overflow(int_type character) override {
    digest_.add(static_cast<std::uint8_t>(character));
    ++bytes_;
    std::cout.put(traits_type::to_char_type(character));
    return traits_type::not_eof(character);
  }
  int sync() override { return std::cout.flush() ? 0 : -1; }

  Digest digest_;
  std::int64_t bytes_ = 0;
};

}  // namespace pqvp
