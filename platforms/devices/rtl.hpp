#pragma once

#include "platforms/devices/device.hpp"
#include "rtl-bridge/runner/rtl_block.hpp"

namespace pqvp {

/// Its `block` is an RtlBlock.
const PlacedBlock& wire_rtl(Platform& platform, const std::string& name,
                            const RtlManifest& manifest, const BlockConfig& config,
                            std::uint64_t size);

/// The device of `type: rtl`.
class RtlDevice final : public Device {
 public:
  static constexpr const char* help =
      "Your own RTL, with an AXI4-Lite or APB slave and optionally an AXI4 master and an "
      "interrupt.";

  void declare(Parameters& p) override;
  void load(const Documents& documents) override;
  void check(const BusConfig& bus) override;
  void build(Platform& platform) override;
  void report(Statistics& out, Cycles bus_cycles) const override;
  [[nodiscard]] MasterActivity activity() const override;
  [[nodiscard]] std::optional<RtlDesign> rtl(const BusConfig& /*bus*/) const override {
    return manifest_.design;
  }

 private:
  std::string manifest_path_;
  BlockConfig config_;
  std::uint64_t size_ = 4096;
  RtlManifest manifest_;
  const PlacedBlock* placed_ = nullptr;
};

}  // namespace pqvp
