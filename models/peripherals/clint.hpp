#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/kernel/clock.hpp"
#include "models/peripherals/register_device.hpp"

namespace pqvp {

/// The timer and the software interrupt of one hart, as on QEMU's `virt`, in 32-bit registers.
/// `mtime` is worked out from the kernel's time; the only event is the timer's next edge.
class Clint final : public RegisterDevice {
 public:
  static constexpr std::uint32_t base = 0x0200'0000;
  static constexpr std::uint32_t window_bytes = 0x1'0000;
  static constexpr std::uint64_t hertz = 10'000'000;

  sc_core::sc_out<bool> timer_irq{"timer_irq"};
  sc_core::sc_out<bool> software_irq{"software_irq"};

  explicit Clint(const sc_core::sc_module_name& name);

  /// Empty where there is no register.
  static std::string register_name(std::uint32_t offset);

  /// What `mtime` is at `time`, if nothing writes it before then. A reset starts it from 0.
  [[nodiscard]] std::uint64_t mtime(const sc_core::sc_time& time) const;
  [[nodiscard]] std::uint64_t mtimecmp() const { return mtimecmp_; }
  /// Whether the timer's interrupt is yet to rise, at a time that the kernel can reach.
  [[nodiscard]] bool timer_armed() const { return !expired() && until_edge().has_value(); }
  /// How long until that interrupt rises or falls, if it ever will.
  [[nodiscard]] std::optional<sc_core::sc_time> until_edge() const;

  /// Sets `msip`, as another master would.
  void ring() {
    msip_ = true;
    drive_after(sc_core::SC_ZERO_TIME);
  }

 private:
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  [[nodiscard]] std::uint32_t peek(std::uint32_t offset) const override;
  void write(std::uint32_t offset, std::uint32_t value) override;
  void clear() override;
  void drive() override;

  [[nodiscard]] std::uint64_t now() const { return mtime(sc_core::sc_time_stamp()); }
  [[nodiscard]] bool expired() const { return now() >= mtimecmp_; }

  Clock clock_{hertz};
  std::uint64_t mtime_at_zero_ = 0;  ///< modulo 2^64
  std::uint64_t mtimecmp_ = never;
  bool msip_ = false;
};

}  // namespace pqvp
