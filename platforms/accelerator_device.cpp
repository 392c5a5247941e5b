#include "platforms/accelerator_device.hpp"

#include <fmt/format.h>

#include "platforms/documents.hpp"
#include "rtl-bridge/rtl_accelerator.hpp"
#include "rtl-bridge/shell_design.hpp"

namespace pqvp {
namespace {

void report_departure(Statistics& out, const Accelerator* module) {
  const auto* rtl = dynamic_cast<const RtlAccelerator*>(module);
  if (rtl == nullptr || !rtl->departure()) return;
  const auto& [job, cycle, word, stream, what, expected, got] = *rtl->departure();
  out.insert(out.end(), {{"departure.job", job},
                         {"departure.cycle", cycle},
                         {"departure.word", word},
                         {"departure.stream", stream},
                         {"departure.what", what},
                         {"departure.expected", expected},
                         {"departure.got", got}});
}

}  // namespace

void AcceleratorDevice::declare(Parameters& parameters) {
  declare_core(parameters);
  parameters.boolean("enabled", enabled_,
                     "If false, it is left out of the platform and the result.");
  placement_.declare(parameters);
  parameters.text("core_manifest", "core_rtl", core_rtl_,
                  "YAML file of your own core, which runs in place of ours at rtl and is checked "
                  "against the model in every cycle.");
}

void AcceleratorDevice::load(const Documents& documents) {
  if (!core_rtl_.empty()) placement_.own_core = documents.core_manifest("core_rtl", core_rtl_);
}

void AcceleratorDevice::check(const BusConfig& bus) {
  bus_ = bus;
  core_ = make_core();
  placement_.shell.check(core_->describe());
  if (placement_.clock.empty()) placement_.clock = bus.clock;
}

void AcceleratorDevice::build(const std::string& name, Platform& platform) {
  placed_ = &platform.add_accelerator(name, *core_, placement_);
}

void AcceleratorDevice::report(Statistics& out, Cycles /*bus_cycles*/) const {
  Accelerator* const module = placed_ != nullptr ? placed_->module.get() : nullptr;
  const auto hertz = static_cast<std::int64_t>(module != nullptr ? placed_->clock.hertz() : 0);
  out.push_back({"fidelity", name_of(placement_.fidelity), "", "What it ran as."});
  out.push_back({"clock_hz", hertz, "Hz", "The clock that its cycles count."});
  const CoreDescription core = (core_ ? *core_ : *make_core()).describe();
  (module != nullptr ? module->totals() : JobTotals{}).report(out, core.counters);
  activity().traffic.report(out);
  report_departure(out, module);

  for (std::size_t s = 0; s < stream_count; ++s) {
    if (core.streams[s].word_bytes == 0) continue;
    const LinkTraffic moved = module != nullptr ? module->traffic(s) : LinkTraffic{};
    const std::string prefix = "operands." + core.streams[s].operand;
    const std::string direction = s == output_stream ? "write" : "read";
    out.push_back({prefix + ".direction", direction, "", "Whether it is read or written."});
    out.push_back({prefix + ".bytes", moved.bytes, "bytes", "This operand's share of the bytes."});
    out.push_back({prefix + ".bursts", moved.bursts, "bursts", "Its share of the bursts."});
  }
}

void AcceleratorDevice::warn(std::vector<std::string>& warnings, Cycles /*bus_cycles*/) const {
  const std::uint32_t longest = placement_.shell.fifo / 2 / bus_.bytes();
  if (longest >= bus_.burst) return;
  warnings.push_back(fmt::format(
      "{0} cut its bursts to {1} beats, half a FIFO, although bus.burst is {2}; set {0}.fifo to "
      "{3} for whole ones",
      placed_->name, longest, bus_.burst, std::bit_ceil(2 * bus_.burst * bus_.bytes())));
}

MasterActivity AcceleratorDevice::activity() const {
  if (placed_ == nullptr) return {};
  return {placed_->module->traffic(), placement_.fidelity == Fidelity::lt, placement_.priority};
}

std::optional<RtlDesign> AcceleratorDevice::rtl(const BusConfig& bus) const {
  const CoreDescription core = core_->describe();
  if (core.rtl.module.empty() && !placement_.own_core) return std::nullopt;
  return shell_design(core, placement_.shell, bus, placement_.own_core);
}

}  // namespace pqvp
