#include "platforms/devices/rtl.hpp"

#include <fmt/format.h>

#include "models/kernel/fidelity.hpp"
#include "models/kernel/input_error.hpp"
#include "platforms/devices/documents.hpp"

namespace pqvp {

const PlacedBlock& wire_rtl(Platform& platform, const std::string& name,
                            const RtlManifest& manifest, const BlockConfig& config,
                            std::uint64_t size) {
  const Crossing crossing = platform.use_clock(name, config.clock);
  auto& placed = platform.keep(std::make_shared<PlacedBlock>(
      PlacedBlock{name, {name, config.base, size}, {}, crossing.device()}));
  if (!manifest.ports.interrupt.empty()) placed.irq_number = config.irq;
  InitiatorSocket& registers = platform.reserve(placed);
  auto& module = platform.make<RtlBlock>(name, manifest, size, platform.bus().config(), crossing,
                                         platform.rtl_options(name, config.rtl_seed));
  placed.rtl_hash = module.rtl_hash();
  platform.add_block(placed, module, registers, config, platform.trace_master(name));
  return placed;
}

void RtlDevice::declare(Parameters& p) {
  p.text("manifest", "manifest", manifest_path_, "YAML file that names its sources and ports.");
  p.address("base", config_.base,
            "Address of its registers. Its slave port gets offsets from here.");
  p.size("size", size_, {4, std::int64_t{1} << 31}, "Size of its window of registers.");
  declare_wiring(p, config_);
}

void RtlDevice::load(const Documents& documents) {
  manifest_ = documents.manifest("manifest", manifest_path_);
}

void RtlDevice::check(const BusConfig& bus) {
  if (config_.clock.empty()) config_.clock = bus.clock;
  for (const auto& [key, value] : {std::pair{"base", config_.base}, {"size", size_}}) {
    if (value % 4 == 0) continue;
    throw InputError(key, fmt::format("is {:#x}, but registers need a multiple of 4", value));
  }
}

void RtlDevice::build(Platform& platform) {
  placed_ = &wire_rtl(platform, name, manifest_, config_, size_);
}

void RtlDevice::report(Statistics& out, Cycles /*bus_cycles*/) const {
  const bool built = placed_ != nullptr;
  const auto hertz = static_cast<std::int64_t>(built ? placed_->clock.hertz() : 0);
  out.push_back({"fidelity", name_of(Fidelity::rtl), "", "What it ran as."});
  out.push_back({"clock_hz", hertz, "Hz", "The clock that its cycles count."});
  if (!built || !manifest_.ports.idle.empty()) {
    out.push_back(
        {"busy_cycles",
         (built ? dynamic_cast<const RtlBlock&>(*placed_->block).busy_cycles() : Cycles{}).count(),
         "cycles", "Cycles with its idle signal low, if it has one."});
  }
  activity().traffic.report(out);
}

MasterActivity RtlDevice::activity() const {
  if (placed_ == nullptr) return {};
  return {.traffic = placed_->block->traffic(), .priority = config_.priority};
}

}  // namespace pqvp
