#pragma once

#include <cstdint>
#include <iostream>

namespace pqvp {

/// The firmware's standard output. It passes everything on, and keeps a hash of it.
class Console final : private std::streambuf {
 public:
  std::ostream stream{this};

  /// FNV-1a.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  int_type overflow(int_type character) override {
    digest_ = (digest_ ^ static_cast<std::uint8_t>(character)) * 0x100'0000'01B3;
    ++bytes_;
    std::cout.put(traits_type::to_char_type(character));
    return traits_type::not_eof(character);
  }
  int sync() override { return std::cout.flush() ? 0 : -1; }

  std::uint64_t digest_ = 0xCBF2'9CE4'8422'2325;
  std::int64_t bytes_ = 0;
};

}  // namespace pqvp
