#pragma once

#include <cstdint>

#include "rtl-bridge/protocols/axi/pins.hpp"

namespace pqvp {

enum class BurstType { fixed, incr, wrap, reserved };

/// A burst on AXI, and how far its data has come.
struct AxiBurst {
  /// Where the next beat begins.
  [[nodiscard]] std::uint64_t next_address() const {
    if (beats_done == 0 || type == BurstType::fixed) return address;
    const std::uint64_t next = (address & ~(beat_bytes - 1)) + beats_done * beat_bytes;
    const std::uint64_t window = beats * beat_bytes - 1;
    return type == BurstType::wrap ? (address & ~window) | (next & window) : next;
  }
  /// The bytes that the next beat addresses.
  [[nodiscard]] std::uint64_t next_bytes() const {
    return beat_bytes - (next_address() & (beat_bytes - 1));
  }
  [[nodiscard]] bool at_last_beat() const { return beats_done + 1 == beats; }

  std::uint64_t id = 0;
  std::uint64_t address = 0;
  std::uint64_t beats = 1;
  std::uint64_t beat_bytes = 1;
  BurstType type = BurstType::incr;
  bool exclusive = false;
  std::uint64_t beats_done = 0;
};

/// The signals that describe a burst, on AW or AR.
struct AxiRequest {
  static AxiRequest reads(const AxiPins& p) {
    return {p.arid, p.araddr, p.arlen, p.arsize, p.arburst, p.arlock, p.araddr_lowest_bit};
  }
  static AxiRequest writes(const AxiPins& p) {
    return {p.awid, p.awaddr, p.awlen, p.awsize, p.awburst, p.awlock, p.awaddr_lowest_bit};
  }

  /// An absent signal has the value that the AXI specification gives it.
  [[nodiscard]] AxiBurst burst(std::uint64_t data_bytes) const {
    return {.id = id.get(),
            .address = address.get() << lowest_address_bit,
            .beats = length.get() + 1,
            .beat_bytes = size.present() ? std::uint64_t{1} << size.get() : data_bytes,
            .type = type.present() ? static_cast<BurstType>(type.get()) : BurstType::incr,
            .exclusive = lock.get() == 1};
  }

  Pin id, address, length, size, type, lock;
  unsigned lowest_address_bit = 0;
};

}  // namespace pqvp
