#include "platforms/accelerator_device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

void warn_of_failures(std::vector<std::string>& warnings, const std::string& name,
                      const JobTotals& totals) {
  if (totals.failures.empty()) return;
  std::vector<std::string> errors;
  errors.reserve(totals.failures.size());
  for (const auto& [error, count] : totals.failures) errors.push_back(name_of(error));
  const auto failed = totals.failed_jobs();
  warnings.push_back(
      fmt::format("{} of {} jobs on {} ended with an error ({}), and gave no valid output; "
                  "check their commands and buffers",
                  failed, failed + totals.jobs, name, fmt::join(errors, ", ")));
}

}  // namespace

void AcceleratorDevice::declare(Parameters& parameters) {
  declare_core(parameters);
  parameters.boolean("enabled", enabled_,
                     "If false, it is left out of the platform and the result.");
  placement_.declare(parameters);
  parameters.text("core_manifest", "core_rtl", core_rtl_,
                  "YAML file of your own core, which runs in place of ours and is checked "
                  "against the model in every cycle. It makes rtl the default fidelity.");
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
  warn_of_failures(warnings, placed_->name, placed_->module->totals());
  const std::uint32_t longest = placement_.shell.fifo / 2 / bus_.bytes();
  if (longest >= bus_.burst) return;
  warnings.push_back(fmt::format(
      "{0} cut its bursts to {1} beats, half a FIFO, although bus.burst is {2}; set {0}.fifo to "
      "{3} for whole ones",
      placed_->name, longest, bus_.burst, std::bit_ceil(2 * bus_.burst * bus_.bytes())));
}

std::vector<Unused> AcceleratorDevice::unused() const {
  const JobTotals totals = placed_->module->totals();
  if (totals.jobs + totals.failed_jobs() != 0 || activity().traffic.read.bursts != 0) return {};
  return {
      {{},
       fmt::format("since the workload gave {0} no job; choose one that uses {0}", placed_->name)}};
}

MasterActivity AcceleratorDevice::activity() const {
  if (placed_ == nullptr) return {};
  return {.traffic = placed_->module->traffic(),
          .loosely_timed = placement_.fidelity == Fidelity::lt,
          .priority = placement_.priority,
          .times_known = !placed_->module->has_counted_ahead()};
}

std::optional<RtlDesign> AcceleratorDevice::rtl(const BusConfig& bus) const {
  const CoreDescription core = core_->describe();
  if (core.rtl.module.empty() && !placement_.own_core) return std::nullopt;
  return shell_design(core, placement_.shell, bus, placement_.own_core);
}

}  // namespace pqvp
