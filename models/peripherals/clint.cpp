#include "models/peripherals/clint.hpp"

namespace pqvp {
namespace {

constexpr std::uint32_t msip_offset = 0;
constexpr std::uint32_t mtimecmp_offset = 0x4000;
constexpr std::uint32_t mtime_offset = 0xBFF8;

/// The offset of the 64-bit register that a word belongs to, and the word's place in it.
std::uint32_t pair_of(std::uint32_t offset) { return offset & ~7U; }
unsigned shift_of(std::uint32_t offset) { return (offset & 4U) * 8; }

std::uint64_t with_word(std::uint64_t whole, std::uint32_t offset, std::uint64_t word) {
  const unsigned shift = shift_of(offset);
  return (whole & ~(std::uint64_t{0xFFFF'FFFF} << shift)) | word << shift;
}

}  // namespace

Clint::Clint(const sc_core::sc_module_name& name) : RegisterDevice(name, window_bytes, 4) {}

std::string Clint::register_name(std::uint32_t offset) {
  const std::string half = shift_of(offset) == 0 ? "_LO" : "_HI";
  if (pair_of(offset) == mtimecmp_offset) return "MTIMECMP" + half;
  if (pair_of(offset) == mtime_offset) return "MTIME" + half;
  return (offset & ~3U) == msip_offset ? "MSIP" : "";
}

std::uint64_t Clint::mtime(const sc_core::sc_time& time) const {
  return mtime_at_zero_ + static_cast<std::uint64_t>(clock_.cycle_at(time).count());
}

std::uint32_t Clint::peek(std::uint32_t offset) const {
  if (pair_of(offset) == mtimecmp_offset) return mtimecmp_ >> shift_of(offset);
  if (pair_of(offset) == mtime_offset) return now() >> shift_of(offset);
  return offset == msip_offset && msip_ ? 1 : 0;
}

void Clint::write(std::uint32_t offset, std::uint32_t value) {
  if (offset == msip_offset) msip_ = (value & 1U) != 0;
  if (pair_of(offset) == mtimecmp_offset) mtimecmp_ = with_word(mtimecmp_, offset, value);
  if (pair_of(offset) == mtime_offset) mtime_at_zero_ += with_word(now(), offset, value) - now();
}

void Clint::clear() {
  mtime_at_zero_ -= now();
  mtimecmp_ = never;
  msip_ = false;
}

std::optional<sc_core::sc_time> Clint::until_edge() const {
  // An expired timer falls again only when mtime wraps round.
  const std::uint64_t ticks = (expired() ? 0 : mtimecmp_) - now();
  const Cycles current = clock_.cycle_at(sc_core::sc_time_stamp());
  const Cycles last = clock_.cycle_at(sc_core::sc_time::from_value(never / 2));
  if (ticks == 0 || current > last ||
      ticks > static_cast<std::uint64_t>((last - current).count())) {
    return std::nullopt;
  }
  return clock_.until(current + Cycles{static_cast<std::int64_t>(ticks)});
}

void Clint::drive() {
  software_irq.write(msip_);
  timer_irq.write(expired());
  if (const auto delay = until_edge()) drive_after(*delay);
}

}  // namespace pqvp
