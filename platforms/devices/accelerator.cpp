#include "platforms/devices/accelerator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/accelerators/shell/model_accelerator.hpp"
#include "models/crypto/ring.h"
#include "models/kernel/input_error.hpp"
#include "platforms/devices/documents.hpp"
#include "rtl-bridge/plugin/input_log.hpp"
#include "rtl-bridge/rtl_accelerator.hpp"
#include "rtl-bridge/runner/rtl_folder.hpp"
#include "rtl-bridge/runner/shell_design.hpp"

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

/// In a result, one statistic would replace the other.
void check_names(const Statistics& statistics) {
  for (const Statistic& each : statistics) {
    const auto clashes = [&](const Statistic& other) {
      return &other != &each && (other.name + ".").starts_with(each.name + ".");
    };
    if (each.name.empty() || std::ranges::any_of(statistics, clashes)) {
      throw std::invalid_argument(fmt::format(
          "each counter and operand needs a name of its own, which \"{}\" is not", each.name));
    }
  }
}

}  // namespace

void report_services(Statistics& out, const pqvp_services& offered) {
  std::vector<std::string_view> names;
  if (offered.product.rings != 0) names.emplace_back("product");
  if (offered.hash.functions != 0) names.emplace_back("hash");
  if (offered.scheme.schemes != 0) names.emplace_back("scheme");
  out.push_back({"offers", fmt::format("{}", fmt::join(names, " ")), "", "Its services."});
  if (const pqvp_ring* const ring = pqvp_ring_by_id(offered.product.usual_ring)) {
    out.push_back(
        {"ring", std::string(ring->name), "", "Of its products, unless a job names another."});
  }
}

void report_gates(Statistics& out, const PlacedBlock* placed) {
  if (placed == nullptr || placed->circuit == nullptr) return;
  if (const GateShadow* const gates = placed->circuit->gates()) gates->report(out);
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

PlacedAccelerator& wire_shell(Platform& platform, const std::string& name, const BlockConfig& block,
                              bool traces_bursts, const ShellMaker& make) {
  const Crossing crossing = platform.use_clock(name, block.clock);
  const PlacedBlock where{
      name, {name, block.base, Accelerator::window_bytes}, block.irq, crossing.device()};
  auto& placed = platform.keep(std::make_shared<PlacedAccelerator>(PlacedAccelerator{where}));
  InitiatorSocket& registers = platform.reserve(placed);
  if (block.base % Accelerator::window_bytes != 0) {
    throw InputError(name + ".base",
                     fmt::format("is {:#x}, but registers need a multiple of 0x1000", block.base));
  }
  PlatformTrace* const trace = platform.trace();
  JobTrace* const jobs = trace != nullptr ? &trace->add_jobs(name, crossing.device()) : nullptr;
  const MasterTrace bursts = platform.trace_master(name);
  Accelerator* const module = within(name, [&] { return &make(crossing, jobs, bursts); });
  placed.module = module;
  placed.work = [module] { return DeviceWork::of(module->totals()); };
  if (const auto* rtl = dynamic_cast<const RtlAccelerator*>(module)) {
    placed.rtl_hash = rtl->rtl_hash();
    placed.circuit = &rtl->circuit();
    placed.open_inputs = rtl->circuit().open_inputs();
  }
  platform.add_block(placed, *module, registers, block, traces_bursts ? bursts : MasterTrace{});
  platform.add_accelerator(placed);
  return placed;
}

const PlacedAccelerator& wire_accelerator(Platform& platform, const std::string& name, Core& core,
                                          const CoreDescription& description,
                                          const AcceleratorConfig& config) {
  const BusConfig& bus = platform.bus().config();
  const auto make = [&](const Crossing& crossing, JobTrace* jobs,
                        MasterTrace bursts) -> Accelerator& {
    if (config.fidelity != Fidelity::rtl) {
      return platform.make<ModelAccelerator>(name, core, config.fidelity, config.shell, bus,
                                             crossing, jobs, bursts);
    }
    const RtlOptions options = platform.rtl_options(name, config.block.rtl_seed);
    return config.own_core
               ? platform.make<RtlAccelerator>(name, core, *config.own_core, config.shell, bus,
                                               crossing, options, jobs)
               : platform.make<RtlAccelerator>(name, description, config.shell, bus, crossing,
                                               options, jobs);
  };
  auto& placed = wire_shell(platform, name, config.block, config.fidelity != Fidelity::lt, make);
  placed.services = core.services();
  placed.queue = config.shell.queue;
  return placed;
}

void AcceleratorDevice::declare(Parameters& p) {
  settings_->declare(p);
  p.boolean("enabled", enabled_, "If false, it is left out of the platform and the result.");
  p.address("base", config_.block.base, "Address of its 4 KiB of registers.");
  p.choice("fidelity", config_.fidelity, fidelity_names(),
           "Loosely timed model, approximately timed model, or Verilated RTL.");
  config_.shell.declare(p);
  declare_wiring(p, config_.block);
  p.text("core_manifest", "core_rtl", core_rtl_,
         "YAML file of your own core, which runs in place of ours and is checked "
         "against the model in every cycle. It makes rtl the default fidelity.");
}

std::unique_ptr<Core> AcceleratorDevice::make_core() const try {
  auto core = settings_->make();
  if (design_.plugin.empty()) return core;
  check_description(*core);
  Statistics reported{{"type"}, {"errors"}, {"departure"}, {"assumed"}};
  report_on(reported, *core);
  check_names(reported);
  return core;
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw InputError("type", fmt::format("is {}, which cannot be built: {}; see {}", design_.name,
                                       error.what(), design_.plugin));
}

CoreDescription AcceleratorDevice::description() const {
  CoreDescription core = core_->describe();
  if (design_.plugin.empty()) return core;
  InputLog& inputs = InputLog::of_process();
  for (std::string& file : core.rtl.files) {
    const std::string own =
        file.starts_with('/')
            ? inputs.root() + file
            : (std::filesystem::path(design_.plugin).parent_path() / file).string();
    const std::string stamp = InputLog::stamp_of(own);
    inputs.note(own, stamp);
    if (!stamp.empty() || !std::filesystem::exists(rtl_folder() / file)) file = own;
  }
  return core;
}

void AcceleratorDevice::load(const Documents& documents) {
  if (!core_rtl_.empty()) config_.own_core = documents.core_manifest("core_rtl", core_rtl_);
}

void AcceleratorDevice::check(const BusConfig& bus) {
  bus_ = bus;
  core_ = make_core();
  config_.shell.check(core_->describe());
  if (config_.block.clock.empty()) config_.block.clock = bus.clock;
}

void AcceleratorDevice::build(Platform& platform) {
  const bool needs_rtl = config_.fidelity == Fidelity::rtl;
  placed_ = &wire_accelerator(platform, name, *core_, needs_rtl ? description() : core_->describe(),
                              config_);
}

void AcceleratorDevice::report(Statistics& out, Cycles /*bus_cycles*/) const {
  report_on(out, core_ ? *core_ : *make_core());
}

void AcceleratorDevice::report_on(Statistics& out, const Core& model) const {
  Accelerator* const module = placed_ != nullptr ? placed_->module : nullptr;
  const auto hertz = static_cast<std::int64_t>(module != nullptr ? placed_->clock.hertz() : 0);
  out.push_back({"fidelity", name_of(config_.fidelity), "", "What it ran as."});
  out.push_back({"clock_hz", hertz, "Hz", "The clock that its cycles count."});
  const CoreDescription core = model.describe();
  report_services(out, model.services());
  if (!core.assumptions.empty()) {
    out.push_back({"assumed", true, "", "Its cycles are those that it was given."});
    out.push_back({"assumptions", core.assumptions, "", "Those figures, in words."});
  }
  (module != nullptr ? module->totals() : JobTotals{}).report(out, core.counters);
  activity().traffic.report(out);
  report_departure(out, module);
  report_gates(out, placed_);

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
  warn_of_failures(warnings, name, placed_->module->totals());
  const std::uint32_t longest = config_.shell.fifo / 2 / bus_.bytes();
  if (longest >= bus_.burst) return;
  warnings.push_back(fmt::format(
      "{0} cut its bursts to {1} beats (half its FIFO), although bus.burst is {2}; set {0}.fifo to "
      "{3} for full-length bursts",
      name, longest, bus_.burst, std::bit_ceil(2 * bus_.burst * bus_.bytes())));
}

std::vector<Unused> AcceleratorDevice::unused() const {
  const JobTotals totals = placed_->module->totals();
  if (totals.jobs + totals.failed_jobs() != 0 || activity().traffic.read.bursts != 0) return {};
  return {{{}, fmt::format("since the workload gave {0} no job; choose one that uses {0}", name)}};
}

MasterActivity AcceleratorDevice::activity() const {
  if (placed_ == nullptr) return {};
  return {.traffic = placed_->module->traffic(),
          .loosely_timed = config_.fidelity == Fidelity::lt,
          .priority = config_.block.priority,
          .times_known = !placed_->module->has_counted_ahead()};
}

std::optional<RtlDesign> AcceleratorDevice::rtl(const BusConfig& bus) const {
  CoreDescription core = description();
  // Its shell is real, and so has an area.
  if (!core.assumptions.empty()) core.rtl.module = "pqvp_assumed_core";
  if (core.rtl.module.empty() && !config_.own_core) return std::nullopt;
  if (config_.own_core && is_vhdl(*config_.own_core)) return config_.own_core;
  return shell_design(core, config_.shell, bus, config_.own_core);
}

}  // namespace pqvp
