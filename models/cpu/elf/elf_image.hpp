#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/cpu/elf/symbol_table.hpp"

namespace pqvp {

/// A part of the program that takes memory. Neither of its ranges wraps round the address space.
struct Segment {
  std::uint32_t load_address = 0;       ///< physical: where a loader puts `bytes`
  std::span<const std::uint8_t> bytes;  ///< into the image's bytes; may be empty
  std::uint32_t memory_bytes = 0;       ///< at least as many as `bytes`; the rest is zero
  std::uint32_t run_address = 0;        ///< where the program expects it, after its start-up code
  bool executable = false;
};

/// Bytes that are marked as executable, at their run address. Data may lie among them.
struct Code {
  std::uint32_t address = 0;
  std::span<const std::uint8_t> bytes;  ///< into the image's bytes; not empty
};

struct Extent {
  std::uint32_t address = 0;
  std::uint32_t bytes = 0;
};

/// The bytes of memory that a program takes, without its stack and its heap.
struct Footprint {
  std::int64_t code = 0;  ///< all that it only reads: also constants, and data's first values
  std::int64_t data = 0;
};

/// A statically linked RV32 program for the soft-float ABI.
///
/// The constructors throw an InputError with no key, whose message starts with the file's name.
/// Copies share the bytes, so segments and symbols' names last as long as any copy.
class ElfImage {
 public:
  static constexpr std::size_t max_file_bytes = std::size_t{256} << 20U;

  explicit ElfImage(const std::filesystem::path& path);
  ElfImage(std::vector<std::uint8_t> bytes, const std::string& name);

  [[nodiscard]] std::uint32_t entry() const { return entry_; }
  /// In the file's order, without the empty ones; at least one.
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  /// The executable sections; in a file that lists no sections, the executable segments.
  [[nodiscard]] const std::vector<Code>& code() const { return code_; }
  /// The sections that have no contents and are no bss, such as .noinit and .preserve.
  [[nodiscard]] const std::vector<Extent>& uninitialised() const { return uninitialised_; }
  [[nodiscard]] Footprint footprint() const { return footprint_; }
  /// The whole file.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return *bytes_; }
  /// The ISA string in its attributes, or empty.
  [[nodiscard]] const std::string& architecture() const { return architecture_; }

  [[nodiscard]] std::optional<std::uint32_t> address_of(std::string_view name) const {
    return symbols_.address_of(name);
  }
  [[nodiscard]] const Symbol* sized_symbol_below(std::uint32_t address) const {
    return symbols_.sized_below(address);
  }
  /// The function, or else the assembly label, that `address` belongs to; or null.
  [[nodiscard]] const Symbol* function_at(std::uint32_t address) const;
  /// "main", "main+0x12" or "buffer+0x40"; empty where no symbol covers `address`.
  [[nodiscard]] std::string describe(std::uint32_t address) const;

 private:
  std::shared_ptr<const std::vector<std::uint8_t>> bytes_;
  std::uint32_t entry_ = 0;
  std::vector<Segment> segments_;
  std::vector<Code> code_;
  std::vector<Extent> uninitialised_;
  Footprint footprint_;
  SymbolTable symbols_;
  std::string architecture_;
};

}  // namespace pqvp
