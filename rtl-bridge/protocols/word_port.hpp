#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "models/accelerators/shell/bus_block.hpp"
#include "rtl-bridge/plugin/port_finder.hpp"

namespace pqvp {

/// The address and the data of a slave, on which a 32-bit register is reached. Wider data holds
/// several registers in its lanes, and narrower data a register's low bits.
class WordPort {
 public:
  static constexpr unsigned widest_bits = 1024;

  /// Its address counts words of its data if `counts_words`, and else leaves out the low bits that
  /// its range does.
  WordPort(const PortFinder& ports, const Signal& address, const Signal& data, bool counts_words)
      : address_(ports.bind(address)),
        data_(ports.bind(data)),
        unknown_(ports.find(data)->unknown),
        bytes_(std::max(data_.width() / 8, 4U)),
        shift_(counts_words ? std::countr_zero(bytes_) : ports.find(address)->lowest_bit) {
    if (data_.width() > 32 &&
        (!std::has_single_bit(data_.width()) || data_.width() > widest_bits)) {
      ports.refuse_width(data, "up to 32, or a power of two up to 1024");
    }
  }

  [[nodiscard]] unsigned data_bits() const { return data_.width(); }
  [[nodiscard]] bool reaches(std::uint32_t offset) const {
    const unsigned bits = address_.width() + shift_;
    return bits >= 32 || offset >> bits == 0;
  }
  void address(std::uint32_t offset) const { address_.set(offset >> shift_); }

  void put(const RegisterAccess& access) const {
    if (bytes_ <= 8) return data_.set(std::uint64_t{access.data} << (8 * lane(access)));
    std::array<std::uint8_t, widest_bits / 8> beat{};
    std::memcpy(&beat.at(lane(access)), &access.data, 4);
    data_.write(beat);
  }
  /// Sets a pin that has a bit for each byte of the data.
  void select(const Pin& strobes, const RegisterAccess& access) const {
    if (bytes_ <= 64) return strobes.set(std::uint64_t{access.strobes} << lane(access));
    std::array<std::uint8_t, widest_bits / 64> bits{};
    bits.at(lane(access) / 8) = access.strobes << lane(access) % 8;
    strobes.write(bits);
  }
  /// Gives false if some bit of the data is neither 0 nor 1.
  bool get(RegisterAccess& access) const {
    if (bytes_ <= 8) {
      access.data = static_cast<std::uint32_t>(data_.get() >> (8 * lane(access)));
    } else {
      std::array<std::uint8_t, widest_bits / 8> beat{};
      data_.read(beat);
      std::memcpy(&access.data, &beat.at(lane(access)), 4);
    }
    return unknown_.get() == 0;
  }

 private:
  [[nodiscard]] unsigned lane(const RegisterAccess& access) const {
    return access.offset & (bytes_ - 1);
  }

  Pin address_, data_, unknown_;
  unsigned bytes_;
  unsigned shift_;
};

}  // namespace pqvp
