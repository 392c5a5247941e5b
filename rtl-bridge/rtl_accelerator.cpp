#include "rtl-bridge/rtl_accelerator.hpp"

#include "models/accelerators/shell/register_map.h"
#include "rtl-bridge/plugin/vhdl.hpp"
#include "rtl-bridge/runner/shell_design.hpp"

namespace pqvp {
namespace {

RtlInterface shell_interface() {
  return {.clock = "clk_i",
          .reset = "rst_ni",
          .slave_prefix = "s_axil_",
          .master_prefix = "m_axi_",
          .interrupt = "irq_o",
          .idle = "idle_o"};
}

RtlDesign with_probe(RtlDesign design, bool wanted) {
  if (wanted) design.defines.emplace("PQVP_PROBE", "1");
  return design;
}

}  // namespace

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name,
                               const CoreDescription& description, const ShellConfig& shell,
                               const BusConfig& bus, const Crossing& crossing,
                               const RtlOptions& options, JobTrace* jobs)
    : RtlAccelerator(name, description, std::nullopt, shell, bus, crossing, options, jobs) {}

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name, Core& model,
                               const RtlDesign& own_core, const ShellConfig& shell,
                               const BusConfig& bus, const Crossing& crossing,
                               const RtlOptions& options, JobTrace* jobs)
    : RtlAccelerator(name, model.describe(), without_vhdl(own_core), shell, bus, crossing, options,
                     jobs) {
  runner_.settle();
  shadow_.emplace(model, runner_.rtl());
}

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name,
                               const CoreDescription& description,
                               const std::optional<RtlDesign>& own_core, const ShellConfig& shell,
                               const BusConfig& bus, const Crossing& crossing,
                               const RtlOptions& options, JobTrace* jobs)
    : Accelerator(name, description, shell, bus, crossing),
      runner_("runner",
              with_probe(shell_design(description, shell, bus, own_core), jobs != nullptr),
              shell_interface(), options, dma_sockets(), *this) {
  runner_.rtl().pin("dma_strap_i").set(dma_strap());
  if (jobs == nullptr) return;
  follower_.emplace(runner_.rtl(), *jobs,
                    [this](std::uint32_t offset) { return RtlAccelerator::peek(offset).value(); });
  // A user's core has the probe ports in any case.
  if (!own_core) hash_ = Plugin::load(shell_design(description, shell, bus), false)->hash();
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
