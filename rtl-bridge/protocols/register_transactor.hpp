#pragma once

#include <optional>

#include "models/accelerators/shell/bus_block.hpp"
#include "rtl-bridge/protocols/stall.hpp"

namespace pqvp {

/// Plays register accesses, one at a time, on the RTL's slave port.
class RegisterTransactor {
 public:
  RegisterTransactor() = default;
  RegisterTransactor(const RegisterTransactor&) = delete;
  RegisterTransactor& operator=(const RegisterTransactor&) = delete;
  virtual ~RegisterTransactor() = default;

  /// The access becomes valid in `cycle`, and is filled in when `sample` returns true.
  void begin(RegisterAccess& access, Cycles cycle) {
    access_ = &access;
    begins_ = cycle;
  }
  /// `never` if there is no access.
  [[nodiscard]] Cycles begins() const { return begins_; }
  [[nodiscard]] std::optional<Stall> stall() const {
    if (access_ == nullptr) return std::nullopt;
    return Stall{awaited(*access_), begins_};
  }

  /// Whether the port's address has the bits for this access.
  [[nodiscard]] virtual bool reaches(const RegisterAccess& access) const = 0;
  /// Sets the slave's inputs for `cycle`.
  virtual void drive(Cycles cycle) = 0;
  /// Notes the handshakes of `cycle`. True if the response was among them.
  virtual bool sample(Cycles cycle) = 0;

 protected:
  /// AMBA's protection bits of a secure data access in machine mode, the CPU's only one.
  static constexpr unsigned privileged = 0b001;

  [[nodiscard]] RegisterAccess* access_in(Cycles cycle) const {
    return cycle < begins_ ? nullptr : access_;
  }
  void end() {
    access_ = nullptr;
    begins_ = Cycles::never();
  }
  static bool fits(std::uint32_t offset, unsigned address_bits) {
    return address_bits >= 32 || offset >> address_bits == 0;
  }

 private:
  /// The signal that the access waits for.
  [[nodiscard]] virtual std::string awaited(const RegisterAccess& access) const = 0;

  RegisterAccess* access_ = nullptr;
  Cycles begins_ = Cycles::never();
};

}  // namespace pqvp
