#pragma once

#include "rtl-bridge/protocols/axi/monitor.hpp"
#include "rtl-bridge/protocols/register_transactor.hpp"

namespace pqvp {

/// The master of an AXI4-Lite slave, with a monitor. It offers a write's address and data together,
/// and is always ready for the response.
class AxiLiteTransactor final : public RegisterTransactor {
 public:
  /// Throws an InputError if the ports do not fit.
  AxiLiteTransactor(const RtlInstance& rtl, const std::string& prefix);

  [[nodiscard]] bool reaches(const RegisterAccess& access) const override;
  void drive(Cycles cycle) override;
  bool sample(Cycles cycle) override;

 private:
  [[nodiscard]] std::string awaited(const RegisterAccess& access) const override;
  /// The data bus's byte at which the register begins.
  [[nodiscard]] unsigned lane(const RegisterAccess& access) const {
    return access.offset % (pins_.wdata.width() / 8);
  }

  AxiPins pins_;
  AxiMonitor monitor_{pins_.name(), pins_};
  bool address_taken_ = false;
  bool data_taken_ = false;
};

}  // namespace pqvp
