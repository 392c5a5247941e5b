#include "models/accelerators/shell/model_accelerator.hpp"

#include <bit>
#include <stdexcept>

#include "models/accelerators/shell/at_engine.hpp"
#include "models/accelerators/shell/job_trace.hpp"
#include "models/accelerators/shell/lt_engine.hpp"
#include "models/accelerators/shell/register_map.h"

namespace pqvp {
namespace {

using sc_core::sc_time_stamp;

bool is_mapped(std::uint32_t offset) { return offset < sizeof(pqvp_shell_t); }

struct StreamRegister {
  std::size_t stream;
  bool length;
};

std::optional<StreamRegister> stream_register(std::uint32_t offset) {
  const std::size_t stream = (offset - PQVP_REG(STREAM)) / sizeof(pqvp_shell__STREAM_t);
  if (stream >= stream_count) return std::nullopt;
  return StreamRegister{stream, offset == PQVP_STREAM_REG(stream, LENGTH)};
}

std::uint32_t byte_mask(std::uint8_t strobes) {
  if (strobes == RegisterAccess::all_lanes) return UINT32_MAX;
  std::uint32_t mask = 0;
  for (unsigned lane = 0; lane < 4; ++lane) mask |= (strobes >> lane & 1U) * (0xFFU << (8 * lane));
  return mask;
}

}  // namespace

ModelAccelerator::ModelAccelerator(const sc_core::sc_module_name& name, Core& core,
                                   Fidelity fidelity, const ShellConfig& shell,
                                   const BusConfig& bus, const Crossing& crossing, JobTrace* jobs,
                                   MasterTrace lt_bursts)
    : Accelerator(name, core.describe(), shell, bus, crossing),
      core_(core),
      trace_(jobs),
      schedule_(core, bus.bytes(), shell.fifo),
      loosely_timed_(fidelity == Fidelity::lt),
      caps_(PQVP_PUT(CAPS, BUS_BYTES, bus.bytes()) |
            PQVP_PUT(CAPS, FIFO_LOG2, std::countr_zero(shell.fifo))),
      dma_(dma_strap()) {
  if (jobs != nullptr) schedule_.trace(*jobs);
  const auto listener = [this](const JobOutcome& outcome) {
    running_.value().outcome = outcome;
    trace_end(outcome, running_->aborted);
    plan_done_irq();
  };
  if (loosely_timed_) {
    engine_ =
        std::make_unique<LtEngine>(schedule_, dma_sockets(), bus.outstanding, listener, lt_bursts);
  } else {
    engine_ = std::make_unique<AtEngine>("engine", schedule_, dma_sockets(), listener);
  }
}

JobTotals ModelAccelerator::totals() {
  settle(clock().cycle_at(sc_time_stamp()));
  return totals_;
}

bool ModelAccelerator::has_counted_ahead() {
  settle(clock().cycle_at(sc_time_stamp()));
  return loosely_timed_ && (cut_short_ || running_);
}

std::optional<std::uint32_t> ModelAccelerator::peek(std::uint32_t offset) {
  if (!is_mapped(offset)) return std::nullopt;
  settle(clock().cycle_at(sc_time_stamp()));
  return read(offset);
}

Cycles ModelAccelerator::access(RegisterAccess& access, Cycles cycle) {
  // Only a job with an open end makes the registers depend on what the kernel has yet to run.
  if (running_ && !running_->outcome) wait(clock().until(cycle));
  settle(cycle);
  access.ok = is_mapped(access.offset);
  if (access.write) {
    write(access, cycle);
  } else {
    access.data = read(access.offset);
  }
  return cycle + response_register;
}

void ModelAccelerator::settle(Cycles cycle) {
  if (!running_ || !running_->outcome || cycle <= running_->outcome->last) return;
  const bool failed = running_->aborted || running_->outcome->error != JobError::none;
  if (failed) core_.forget();
  if (!running_->aborted) {
    last_ = *running_->outcome;
    done_ = true;
    if (!failed && !running_->zeroize) count_job();
    if (failed) ++totals_.failures[last_.error];
  }
  running_.reset();
}

void ModelAccelerator::count_job() {
  const auto counts = core_.counters();
  if (counts.size() != core().counters.size()) {
    throw std::logic_error("a core must give one count for each counter that it describes");
  }
  last_counts_.assign(counts.begin(), counts.end());
  totals_.add(last_.cycles, counts);
}

void ModelAccelerator::plan_done_irq() {
  if (irq_enabled_ && running_ && running_->outcome && !running_->aborted) {
    drive_irq(true, running_->outcome->last);
  }
}

void ModelAccelerator::trace_end(const JobOutcome& outcome, bool aborted) {
  if (trace_ == nullptr) return;
  trace_->end(outcome.last, aborted ? std::nullopt : std::optional(outcome.error));
}

std::uint32_t ModelAccelerator::read(std::uint32_t offset) const {
  const auto counter = [](Cycles cycles) { return static_cast<std::uint32_t>(cycles.count()); };
  switch (offset) {
    case PQVP_REG(ID):
      return PQVP_PUT(ID, DESIGN, core().design) |
             PQVP_PUT(ID, VERSION, PQVP_SHELL__ID__VERSION_reset);
    case PQVP_REG(CAPS):
      return caps_;
    case PQVP_REG(STATUS):
      return PQVP_PUT(STATUS, BUSY, running_.has_value()) | PQVP_PUT(STATUS, DONE, done_) |
             PQVP_PUT(STATUS, REJECTED, rejected_) | PQVP_PUT(STATUS, ERROR, last_.error);
    case PQVP_REG(IRQ_ENABLE):
      return PQVP_PUT(IRQ_ENABLE, DONE, irq_enabled_);
    case PQVP_REG(DMA):
      return dma_;
    case PQVP_REG(COMMAND):
      return command_;
    case PQVP_REG(JOBS):
      return static_cast<std::uint32_t>(totals_.jobs);
    case PQVP_REG(BUSY_CYCLES):
      return counter(last_.cycles.busy);
    case PQVP_REG(LOAD_CYCLES):
      return counter(last_.cycles.of(Phase::load));
    case PQVP_REG(COMPUTE_CYCLES):
      return counter(last_.cycles.of(Phase::compute));
    case PQVP_REG(OUTPUT_CYCLES):
      return counter(last_.cycles.of(Phase::output));
    case PQVP_REG(DRAIN_CYCLES):
      return counter(last_.cycles.drain);
    default:
      if (offset >= PQVP_REG(CORE_COUNTER)) {
        const std::size_t index = (offset - PQVP_REG(CORE_COUNTER)) / 4;
        return index < last_counts_.size() ? last_counts_[index] : 0;
      }
      const auto found = stream_register(offset);
      if (!found) return 0;
      return found->length ? streams_[found->stream].bytes : streams_[found->stream].address;
  }
}

void ModelAccelerator::write(const RegisterAccess& access, Cycles cycle) {
  const std::uint32_t mask = byte_mask(access.strobes);
  const std::uint32_t ones = access.data & mask;
  const auto configure = [&](std::uint32_t& setting, std::uint32_t writable) {
    if (running_) {
      rejected_ = true;
    } else {
      setting = ((setting & ~mask) | ones) & writable;
    }
  };
  switch (access.offset) {
    case PQVP_REG(CTRL):
      control(ones, cycle);
      break;
    case PQVP_REG(STATUS):
      if (PQVP_GET(STATUS, DONE, ones) != 0) done_ = false;
      if (PQVP_GET(STATUS, REJECTED, ones) != 0) rejected_ = false;
      break;
    case PQVP_REG(IRQ_ENABLE):
      if (PQVP_GET(IRQ_ENABLE, DONE, mask) != 0)
        irq_enabled_ = PQVP_GET(IRQ_ENABLE, DONE, ones) != 0;
      break;
    case PQVP_REG(DMA):
      configure(dma_, PQVP_MASK(DMA, BURST) | PQVP_MASK(DMA, OUTSTANDING));
      return;
    case PQVP_REG(COMMAND):
      configure(command_, PQVP_MASK(COMMAND, VALUE));
      return;
    default:
      if (const auto found = stream_register(access.offset); found && found->length) {
        configure(streams_[found->stream].bytes, PQVP_MASK(STREAM__LENGTH, VALUE));
      } else if (found) {
        configure(streams_[found->stream].address, PQVP_MASK(STREAM__ADDRESS, VALUE));
      }
      return;
  }
  drive_irq(done_ && irq_enabled_, cycle);
  plan_done_irq();
}

void ModelAccelerator::control(std::uint32_t bits, Cycles cycle) {
  const bool zeroize = PQVP_GET(CTRL, ZEROIZE, bits) != 0;
  if (PQVP_GET(CTRL, RESET, bits) != 0) return reset(cycle);
  if (!zeroize && PQVP_GET(CTRL, START, bits) == 0) return;
  if (running_) {
    rejected_ = true;
    return;
  }
  done_ = false;
  last_ = {};
  last_counts_.clear();
  running_ = Running{.zeroize = zeroize};
  engine_->start({.zeroize = zeroize,
                  .command = command_,
                  .streams = streams_,
                  .burst_beats = PQVP_GET(DMA, BURST, dma_) + 1,
                  .outstanding = PQVP_GET(DMA, OUTSTANDING, dma_) + 1},
                 cycle + one_cycle);
}

void ModelAccelerator::reset(Cycles cycle) {
  done_ = rejected_ = false;
  last_ = {};
  last_counts_.clear();
  if (!running_) return core_.forget();
  running_->aborted = true;
  if (running_->outcome) {
    JobOutcome& outcome = *running_->outcome;
    outcome.last = std::min(outcome.last, cycle + one_cycle);
    cut_short_ = true;
    engine_->cut_short(outcome.last + one_cycle);
    if (trace_ != nullptr) trace_->drain(cycle + one_cycle);
    trace_end(outcome, true);
  } else {
    engine_->abort(cycle + one_cycle);
  }
}

}  // namespace pqvp
