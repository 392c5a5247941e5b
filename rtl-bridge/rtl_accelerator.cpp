#include "rtl-bridge/rtl_accelerator.hpp"

#include "models/accelerators/shell/register_map.h"
#include "rtl-bridge/runner/shell_design.hpp"

namespace pqvp {

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name,
                               const CoreDescription& description, const ShellConfig& shell,
                               const BusConfig& bus, const Crossing& crossing,
                               const RtlOptions& options, JobTrace* jobs)
    : RtlAccelerator(
          name,
          ShellCircuit::around(description, std::nullopt,
                               {shell, bus, crossing.device(), options, jobs != nullptr}),
          shell, bus, crossing, jobs) {
  // A user's core has the probe ports in any case.
  if (jobs != nullptr) hash_ = Plugin::load(shell_design(description, shell, bus), false)->hash();
}

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name, Core& model,
                               const RtlDesign& own_core, const ShellConfig& shell,
                               const BusConfig& bus, const Crossing& crossing,
                               const RtlOptions& options, JobTrace* jobs)
    : RtlAccelerator(name,
                     ShellCircuit::around(model.describe(), own_core,
                                          {shell, bus, crossing.device(), options}),
                     shell, bus, crossing, jobs) {
  // That would take a VHDL core through its first step before time has begun for it.
  if (!is_vhdl(own_core)) runner_.settle();
  shadow_.emplace(model, runner_.rtl());
}

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name, const RtlManifest& streams,
                               const BusConfig& bus, const Crossing& crossing,
                               const RtlOptions& options, JobTrace* jobs)
    : RtlAccelerator(name, ShellCircuit::around(streams, {{}, bus, crossing.device(), options}), {},
                     bus, crossing, jobs) {}

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name, ShellCircuit made,
                               const ShellConfig& shell, const BusConfig& bus,
                               const Crossing& crossing, JobTrace* jobs)
    : Accelerator(name, made.core, shell, bus, crossing),
      runner_("runner", std::move(made.circuit), made.ports, {dma_sockets()}, *this),
      streams_in_reset_(made.in_reset) {
  runner_.rtl().pin("dma_strap_i").set(dma_strap());
  for (const StreamPins& pins : made.streams) stream_monitors_.emplace_back(pins, made.waived);
  if (jobs == nullptr) return;
  follower_.emplace(runner_.rtl(), *jobs,
                    [this](std::uint32_t offset) { return RtlAccelerator::peek(offset).value(); });
}

Cycles RtlAccelerator::access(RegisterAccess& access, Cycles cycle) {
  const int control = access.write && access.offset == PQVP_REG(CTRL) ? 1 : 0;
  control_writes_ += control;
  const Cycles answered = runner_.access(access, cycle);
  control_writes_ -= control;
  return answered;
}

std::optional<std::uint32_t> RtlAccelerator::peek(std::uint32_t offset) {
  debug_offset_.set(offset);
  runner_.settle();
  if (debug_mapped_.get() == 0) return std::nullopt;
  return static_cast<std::uint32_t>(debug_data_.get());
}

void RtlAccelerator::before_rising_edge(Cycles cycle) {
  if (follower_) follower_->sample(cycle);
  for (StreamMonitor& monitor : stream_monitors_) {
    streams_in_reset_.get() != 0 ? monitor.reset() : monitor.sample(cycle);
  }
  // A start or a reset may clear a failed job's error before the shell has become idle.
  if (control_writes_ != 0) look_for_failure();
  if (!shadow_) return;
  departure_ = shadow_->sample();
  if (departure_) fail(Failure::wrong_result, basename() + (": " + departure_->sentence()));
}

void RtlAccelerator::look_for_failure() {
  const std::uint32_t status = peek(PQVP_REG(STATUS)).value();
  const auto error = static_cast<JobError>(PQVP_GET(STATUS, ERROR, status));
  const bool failed = PQVP_GET(STATUS, BUSY, status) == 0 && error != JobError::none;
  if (failed && !shows_failure_) ++totals_.failures[error];
  shows_failure_ = failed;
}

void RtlAccelerator::on_idle() {
  if (follower_) follower_->on_idle();
  look_for_failure();
  const auto read = [&](std::uint32_t offset) { return peek(offset).value(); };
  if (read(PQVP_REG(JOBS)) == static_cast<std::uint32_t>(totals_.jobs)) return;
  std::vector<std::uint32_t> counts(core().counters.size());
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = read(PQVP_COUNTER_REG(i));
  totals_.add(
      {.busy = Cycles{read(PQVP_REG(BUSY_CYCLES))},
       .phases = {Cycles{read(PQVP_REG(LOAD_CYCLES))}, Cycles{read(PQVP_REG(COMPUTE_CYCLES))},
                  Cycles{read(PQVP_REG(OUTPUT_CYCLES))}},
       .drain = Cycles{read(PQVP_REG(DRAIN_CYCLES))}},
      counts);
}

}  // namespace pqvp
