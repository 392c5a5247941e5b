#pragma once

#include "platforms/device.hpp"

namespace pqvp {

/// It only offers the CPU to the platform. A workload that runs firmware builds it.
class CpuDevice final : public Device {
 public:
  void declare(Parameters& p) override;
  void check(const BusConfig& bus) override;
  void build(const std::string& name, Platform& platform) override;
  void report(Statistics& out, Cycles bus_cycles) const override;
  [[nodiscard]] std::vector<Unused> unused() const override;
  [[nodiscard]] MasterActivity activity() const override;

 private:
  CpuSlot slot_;
};

}  // namespace pqvp
