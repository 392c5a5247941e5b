#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "models/peripherals/register_device.hpp"

namespace pqvp {

/// The test finisher of QEMU's `virt`: one word, by which firmware ends the run or asks for a
/// reset. It takes 0x5555 (passed), `code << 16 | 0x3333` (failed) and 0x7777 (reset), and ignores
/// the rest.
class Finisher final : public RegisterDevice {
 public:
  static constexpr std::uint32_t base = 0x0010'0000;
  static constexpr std::uint32_t window_bytes = 0x1000;

  struct Request {
    enum class Kind : std::uint8_t { passed, failed, reset };

    Kind kind = Kind::passed;
    std::uint32_t code = 0;  ///< of a failure, which is one even if this is 0 or a multiple of 256

    bool operator==(const Request&) const = default;
  };
  /// Called from within the write.
  using Handler = std::function<void(const Request&)>;

  Finisher(const sc_core::sc_module_name& name, Handler handler);

  /// Empty where there is no register.
  static std::string register_name(std::uint32_t offset);

 private:
  [[nodiscard]] std::uint32_t peek(std::uint32_t /*offset*/) const override { return 0; }
  void write(std::uint32_t offset, std::uint32_t value) override;

  Handler handler_;
};

}  // namespace pqvp
