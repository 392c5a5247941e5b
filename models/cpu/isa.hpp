#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "models/cpu/instruction.hpp"

namespace pqvp {

/// A set of extensions of RV32I. Zicsr, Zifencei, Zicbom and the hints are in every set.
class Isa {
 public:
  static constexpr const char* everything = "rv32imac_zba_zbb_zbs_zbkb";

  /// From a string such as "rv32imac_zbb", in any case and order, with or without versions.
  /// Throws an InputError for the key `isa`.
  static Isa parse(std::string_view text);

  [[nodiscard]] bool covers(const Isa& other) const { return (other.bits_ & ~bits_) == 0; }
  [[nodiscard]] bool compressed() const;
  /// The least that it must grow to for this instruction: itself, if it has it.
  [[nodiscard]] Isa with(const Instruction& instruction) const;
  [[nodiscard]] std::uint32_t misa() const;
  /// In the one spelling that each set has.
  [[nodiscard]] std::string text() const;

  /// Throws an InputError unless it can run `file`, whose attributes name the ISA `built_for`.
  /// `setting` is the key that chooses the ISA.
  void require(std::string_view built_for, const std::string& file,
               const std::string& setting) const;

  bool operator==(const Isa&) const = default;

 private:
  explicit Isa(unsigned bits) : bits_(bits) {}

  unsigned bits_;
};

}  // namespace pqvp
