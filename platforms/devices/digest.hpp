#pragma once

#include <cstdint>

namespace pqvp {

/// FNV-1a, a value at a time. It tells whether two runs gave the same output, and is no defence.
class Digest {
 public:
  void add(std::uint16_t value) { value_ = (value_ ^ value) * 0x100'0000'01B3; }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xCBF2'9CE4'8422'2325;
};

}  // namespace pqvp
