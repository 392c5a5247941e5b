#include "models/peripherals/plic.hpp"

#include <bit>

namespace pqvp {
namespace {

constexpr std::uint32_t priorities_end = 4 * Plic::source_count;
constexpr std::uint32_t pending_offset = 0x1000;
constexpr std::uint32_t enable_offset = 0x2000;
constexpr std::uint32_t threshold_offset = 0x20'0000;
constexpr std::uint32_t claim_offset = 0x20'0004;

std::uint64_t bit(unsigned id) { return std::uint64_t{1} << id; }

/// Whether `offset` is in the two words of bits that start at `first`.
bool in_bits(std::uint32_t offset, std::uint32_t first) { return offset - first < 8; }

}  // namespace

Plic::Plic(const sc_core::sc_module_name& name) : RegisterDevice(name, window_bytes, 4) {
  for (unsigned id = 1; id < source_count; ++id) sensitive << sources[id];
}

std::string Plic::register_name(std::uint32_t offset) {
  const auto indexed = [&](const std::string& name, std::uint32_t first) {
    return name + "[" + std::to_string((offset - first) / 4) + "]";
  };
  if (offset >= 4 && offset < priorities_end) return indexed("PRIORITY", 0);
  if (in_bits(offset, pending_offset)) return indexed("PENDING", pending_offset);
  if (in_bits(offset, enable_offset)) return indexed("ENABLE", enable_offset);
  if ((offset & ~3U) == threshold_offset) return "THRESHOLD";
  return (offset & ~3U) == claim_offset ? "CLAIM" : "";
}

Plic::SourceState Plic::state(unsigned id) const {
  return {.line = sources.at(id).read(),
          .pending = (pending_ & bit(id)) != 0,
          .enabled = (enabled_ & bit(id)) != 0,
          .claimed = (claimed_ & bit(id)) != 0,
          .priority = priorities_.at(id)};
}

unsigned Plic::winner() const {
  unsigned best = 0;
  for (std::uint64_t rest = pending_ & enabled_; rest != 0; rest &= rest - 1) {
    const auto id = static_cast<unsigned>(std::countr_zero(rest));
    if (priorities_[id] > priorities_[best]) best = id;
  }
  return best;
}

std::uint32_t Plic::peek(std::uint32_t offset) const {
  if (offset < priorities_end) return priorities_[offset / 4];
  if (in_bits(offset, pending_offset)) return pending_ >> (8 * (offset - pending_offset));
  if (in_bits(offset, enable_offset)) return enabled_ >> (8 * (offset - enable_offset));
  if (offset == threshold_offset) return threshold_;
  // The threshold holds back the interrupt, but not a claim.
  return offset == claim_offset ? winner() : 0;
}

void Plic::after_read(std::uint32_t offset) {
  const unsigned id = offset == claim_offset ? winner() : 0;
  if (id == 0) return;
  pending_ &= ~bit(id);
  claimed_ |= bit(id);
}

void Plic::write(std::uint32_t offset, std::uint32_t value) {
  if (offset != 0 && offset < priorities_end) priorities_[offset / 4] = value & max_priority;
  if (in_bits(offset, enable_offset)) {
    const unsigned shift = 8 * (offset - enable_offset);
    enabled_ &= ~(std::uint64_t{0xFFFF'FFFF} << shift);
    enabled_ |= (std::uint64_t{value} << shift) & ~bit(0);
  }
  if (offset == threshold_offset) threshold_ = value & max_priority;
  // The specification ignores the completion of a source that is not enabled.
  if (offset == claim_offset && value < source_count) claimed_ &= ~(bit(value) & enabled_);
}

void Plic::clear() {
  priorities_ = {};
  pending_ = enabled_ = claimed_ = 0;
  threshold_ = 0;
  reset_at_ = sc_core::sc_time_stamp();
}

void Plic::drive() {
  // Devices that are reset with it drop their lines some delta cycles later: latch none till then.
  if (reset_at_ == sc_core::sc_time_stamp()) pending_ = 0;
  for (unsigned id = 1; id < source_count; ++id) {
    if (sources[id].read()) pending_ |= bit(id) & ~claimed_;
  }
  irq.write(priorities_[winner()] > threshold_);
}

}  // namespace pqvp
