#pragma once

#include "rtl-bridge/plugin/instance.hpp"
#include "rtl-bridge/protocols/register_transactor.hpp"

namespace pqvp {

/// The requester of a 32-bit APB slave: a setup cycle, then access cycles until PREADY.
class ApbTransactor final : public RegisterTransactor {
 public:
  /// Throws an InputError if the ports do not fit.
  ApbTransactor(const RtlInstance& rtl, const std::string& prefix);

  [[nodiscard]] bool reaches(const RegisterAccess& access) const override {
    return fits(access.offset, paddr_.width() + paddr_lowest_bit_);
  }
  void drive(Cycles cycle) override;
  bool sample(Cycles cycle) override;

 private:
  [[nodiscard]] std::string awaited(const RegisterAccess& /*access*/) const override {
    return prefix_ + "pready";
  }

  std::string prefix_;
  Pin psel_, penable_, pwrite_, paddr_, pwdata_, pstrb_, prdata_, pready_, pslverr_;
  unsigned paddr_lowest_bit_ = 0;
};

}  // namespace pqvp
