#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace pqvp {

/// A function, a data object or an assembly label.
struct Symbol {
  std::string_view name;  ///< into the image's bytes
  std::uint32_t address = 0;
  std::uint32_t bytes = 0;  ///< of a label: up to the next symbol or the end of its section
  bool is_code = false;
  bool is_function = false;  ///< with a size, and so no mere label, which data may follow
};

/// Names for addresses, and addresses for names.
class SymbolTable {
 public:
  /// A symbol as the file has it.
  struct Entry {
    Symbol symbol;
    bool global = false;
    std::uint64_t section_end = 0;  ///< 0 unless the address lies in a section that takes memory
  };

  SymbolTable() = default;
  explicit SymbolTable(std::vector<Entry> entries);

  /// A global symbol wins over a local one.
  [[nodiscard]] std::optional<std::uint32_t> address_of(std::string_view name) const;
  /// The innermost symbol that covers `address`, or null.
  [[nodiscard]] const Symbol* at(std::uint32_t address) const;
  /// The last function or variable that ends below `address`, and not just at it; or null.
  [[nodiscard]] const Symbol* sized_below(std::uint32_t address) const;

 private:
  std::vector<Entry> entries_;
  std::vector<Symbol> placed_;        ///< by address, one for each
  std::vector<std::uint64_t> reach_;  ///< the highest end of `placed_` up to the same index
};

}  // namespace pqvp
