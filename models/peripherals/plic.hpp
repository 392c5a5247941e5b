#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "models/peripherals/register_device.hpp"

namespace pqvp {

/// The platform-level interrupt controller, with one machine-mode context at `virt`'s offsets.
///
/// Its gateways are the PLIC specification's for levels. A high line makes its source pending,
/// enabled or not, and only a claim clears that. From claim to completion the line is not looked
/// at; if it is still high then, the source is pending again. `irq` follows a line one delta later.
class Plic final : public RegisterDevice {
 public:
  static constexpr std::uint32_t base = 0x0C00'0000;
  static constexpr std::uint32_t window_bytes = 0x60'0000;
  static constexpr unsigned source_count = 64;
  static constexpr std::uint32_t max_priority = 7;

  /// Bind all of them. Id 0 means "no interrupt", so its line is ignored.
  sc_core::sc_vector<sc_core::sc_in<bool>> sources{"sources", source_count};
  sc_core::sc_out<bool> irq{"irq"};

  struct SourceState {
    bool line = false;
    bool pending = false;
    bool enabled = false;
    bool claimed = false;  ///< and not yet completed
    std::uint32_t priority = 0;
  };

  explicit Plic(const sc_core::sc_module_name& name);

  /// Empty where there is no register.
  static std::string register_name(std::uint32_t offset);

  /// `id` is below `source_count`.
  [[nodiscard]] SourceState state(unsigned id) const;
  [[nodiscard]] std::uint32_t threshold() const { return threshold_; }

 private:
  [[nodiscard]] std::uint32_t peek(std::uint32_t offset) const override;
  void after_read(std::uint32_t offset) override;
  void write(std::uint32_t offset, std::uint32_t value) override;
  void clear() override;
  void drive() override;

  /// The pending and enabled source of the highest priority, the lowest id among equals; or 0.
  [[nodiscard]] unsigned winner() const;

  std::array<std::uint32_t, source_count> priorities_{};
  // A bit for each source.
  std::uint64_t pending_ = 0;
  std::uint64_t enabled_ = 0;
  std::uint64_t claimed_ = 0;
  std::uint32_t threshold_ = 0;
  std::optional<sc_core::sc_time> reset_at_;
};

}  // namespace pqvp
