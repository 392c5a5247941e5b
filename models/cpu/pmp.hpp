#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace pqvp {

/// Addresses from `first` to before `end`.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return first <= address && address + bytes <= end;
  }
};

/// Physical memory protection, with a grain of four bytes.
class Pmp {
 public:
  static constexpr unsigned entries = 16;
  /// Each is its bit in an entry's configuration.
  enum class Right : std::uint8_t { read = 1, write = 2, execute = 4 };

  /// The registers pmpcfg and pmpaddr, by their index. A write leaves alone what is locked.
  [[nodiscard]] std::uint32_t config(unsigned index) const;
  [[nodiscard]] std::uint32_t address(unsigned index) const { return addresses_.at(index); }
  void set_config(unsigned index, std::uint32_t value);
  void set_address(unsigned index, std::uint32_t value);

  /// All that has this right around `address`, with no gap. Empty if `address` lacks it.
  [[nodiscard]] Stretch allowed(Right right, std::uint32_t address, bool user) const;
  /// Why `address` lacks it.
  [[nodiscard]] std::string refusal(Right right, std::uint32_t address, bool user) const;

 private:
  /// Addresses that one entry decides on. It ends where the next begins.
  struct Piece {
    std::uint64_t first = 0;
    unsigned entry = entries;  ///< `entries` if none does
  };

  [[nodiscard]] Stretch range_of(unsigned entry) const;
  [[nodiscard]] std::vector<Piece>::const_iterator piece_at(std::uint32_t address) const;
  void cut_pieces();

  std::array<std::uint8_t, entries> configs_{};
  std::array<std::uint32_t, entries> addresses_{};
  std::vector<Piece> pieces_{Piece{}};
};

}  // namespace pqvp
