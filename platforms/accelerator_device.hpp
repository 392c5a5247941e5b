#pragma once

#include "platforms/device.hpp"

namespace pqvp {

/// What the devices of all accelerators share: everything but the core.
class AcceleratorDevice : public Device {
 public:
  void declare(Parameters& parameters) final;
  [[nodiscard]] bool enabled() const final { return enabled_; }
  void load(const Documents& documents) final;
  void check(const BusConfig& bus) final;
  void build(const std::string& name, Platform& platform) final;
  void report(Statistics& out, Cycles bus_cycles) const final;
  void warn(std::vector<std::string>& warnings, Cycles bus_cycles) const final;
  [[nodiscard]] std::vector<Unused> unused() const final;
  [[nodiscard]] MasterActivity activity() const final;
  [[nodiscard]] std::optional<RtlDesign> rtl(const BusConfig& bus) const final;

 private:
  virtual void declare_core(Parameters& parameters) = 0;

  bool enabled_ = true;
  Placement placement_;
  std::string core_rtl_;
  BusConfig bus_;
  std::unique_ptr<Core> core_;
  const PlacedAccelerator* placed_ = nullptr;
};

/// `Design` is a Core with a `Config` that declares its parameters.
template <typename Design>
class DeviceOf final : public AcceleratorDevice {
 public:
  [[nodiscard]] std::unique_ptr<Core> make_core() const override {
    return std::make_unique<Design>(config_);
  }

 private:
  void declare_core(Parameters& parameters) override { config_.declare(parameters); }

  typename Design::Config config_;
};

}  // namespace pqvp
