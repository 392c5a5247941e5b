#include "rtl-bridge/runner/rtl_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rtl-bridge/plugin/port_finder.hpp"
#include "rtl-bridge/protocols/apb/transactor.hpp"
#include "rtl-bridge/protocols/axi/lite_transactor.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time;
using Direction = PortFinder::Direction;

/// Bounds how far the RTL can be ahead when the kernel is stopped or paused from outside.
constexpr Cycles longest_run_ahead{1024};
/// Enough to pass a synchroniser and then flush a short pipeline; vendors' IP asks for 16.
constexpr int reset_cycles = 32;

Pin single_pin(const RtlInstance& rtl, const char* purpose, const std::string& name,
               Direction direction) {
  return name.empty() ? Pin{} : PortFinder(rtl, purpose).required(name, direction, 1);
}

std::unique_ptr<RegisterTransactor> slave_of(const RtlInstance& rtl, const RtlInterface& ports) {
  if (ports.slave == SlaveProtocol::apb) {
    return std::make_unique<ApbTransactor>(rtl, ports.slave_prefix);
  }
  return std::make_unique<AxiLiteTransactor>(rtl, ports.slave_prefix);
}

AxiPins master_of(const RtlInstance& rtl, const RtlInterface& ports, unsigned bus_width) {
  if (!ports.master_prefix) return {};
  AxiPins pins = AxiPins::find(rtl, *ports.master_prefix, AxiKind::full);
  const unsigned width = pins.data_width();
  if (width != bus_width) {
    const bool offered = width >= 32 && width <= 8 * widest_beat_bytes;
    const auto fix = offered ? fmt::format("set bus.width to {}, or ", width) : "";
    PortFinder(rtl, "the bus")
        .refuse_width(
            pins.prefix + (pins.wdata.present() ? "wdata" : "rdata"),
            fmt::format("{0}, its bus.width: {1}make the master {0} bits wide", bus_width, fix));
  }
  return pins;
}

void fail_on(const std::optional<FailureReport>& report) {
  if (report) fail(report->failure, report->message);
}

}  // namespace

RtlRunner::RtlRunner(const sc_core::sc_module_name& name, const RtlDesign& design,
                     const RtlInterface& ports, const RtlOptions& options,
                     const DmaSockets& sockets, Client& client)
    : sc_module(name),
      block_(get_parent_object()->basename()),
      clock_(sockets.crossing.device()),
      client_(client),
      plugin_(Plugin::load(design, !options.waves.empty())),
      rtl_(plugin_, options.seed, options.waves),
      tracing_(!options.waves.empty()),
      window_(options.window),
      stall_timeout_(options.stall_timeout),
      settling_(ports.settling),
      reset_active_high_(ports.reset_active_high),
      clk_(single_pin(rtl_, "the clock", ports.clock, Direction::input)),
      reset_(single_pin(rtl_, "the reset", ports.reset, Direction::input)),
      irq_pin_(single_pin(rtl_, "the interrupt", ports.interrupt, Direction::output)),
      idle_pin_(single_pin(rtl_, "the idle signal", ports.idle, Direction::output)),
      registers_(slave_of(rtl_, ports)),
      dma_(master_of(rtl_, ports, 8 * sockets.bus_bytes), sockets) {
  rtl_.check_assertions(false);  // until reset has replaced the random state
  SC_METHOD(run);
  sensitive << due_;
  dont_initialize();
}

template <typename Action>
std::optional<FailureReport> RtlRunner::attempt(Action action) {
  try {
    action();
    return std::nullopt;
  } catch (const RtlError& error) {
    return FailureReport{Failure::rtl_failure,
                         fmt::format("{}, cycle {}: {}", block_, cycle_.count(), error.what())};
  } catch (const AxiViolation& error) {
    return FailureReport{Failure::protocol_violation, fmt::format("{}: {}", block_, error.what())};
  }
}

/// Reset takes place before time begins.
void RtlRunner::start_of_simulation() {
  fail_on(attempt([&] {
    // An asynchronous reset needs an edge where the clock is gated off.
    reset_.set(reset_active_high_ ? 0 : 1);
    rtl_.eval();
    reset_.set(reset_active_high_ ? 1 : 0);
    for (int edge = 0; edge < 2 * reset_cycles; ++edge) {
      clk_.set(edge % 2);
      rtl_.eval();
    }
    rtl_.check_assertions(true);
    reset_.set(reset_active_high_ ? 0 : 1);
    rtl_.eval();
    dump(0);
  }));
  idle_ = idle_pin_.get() != 0;
  schedule();
}

void RtlRunner::settle() {
  fail_on(attempt([&] { rtl_.eval(); }));
}

Cycles RtlRunner::access(RegisterAccess& access, Cycles cycle) {
  if (!registers_->reaches(access)) {
    access.ok = false;
    return cycle;
  }
  one_access_.lock();
  cycle = std::max({cycle, cycle_, settling_, clock_.cycle_from(sc_core::sc_time_stamp())});
  registers_->begin(access, cycle);
  schedule();
  wait(answered_);
  one_access_.unlock();
  return answered_in_;
}

void RtlRunner::run() {
  fail_on(failure_);
  const sc_time& now = sc_core::sc_time_stamp();
  // A cycle can be simulated if nothing that happens outside can still reach it.
  const sc_time quiet =
      std::min(sc_core::sc_time_to_pending_activity(), clock_.edge(longest_run_ahead));
  const Cycles unknown = clock_.cycle_from(now + quiet);
  cycle_ = next_cycle();
  if (cycle_ >= next_stall_check_) {
    fail_on(hang());
    next_stall_check_ = cycle_ + std::min(stall_timeout_, longest_run_ahead);
  }
  failure_ = attempt([&] {
    bool visible = step();
    while (!visible && cycle_ < unknown && next_cycle() == cycle_) visible = step();
  });
  if (!failure_) return schedule();
  if (clock_.edge(cycle_) <= now) fail_on(failure_);
  due_.notify(clock_.until(cycle_));
}

Cycles RtlRunner::next_cycle() const {
  if (!idle_ || dma_.busy() || cycle_ < awake_until_) return cycle_;
  return std::max(cycle_, registers_->begins());
}

void RtlRunner::schedule() {
  if (const Cycles next = next_cycle(); next != Cycles::never()) {
    due_.notify(clock_.until(next + one_cycle));
  }
}

bool RtlRunner::step() {
  registers_->drive(cycle_);
  dma_.drive(cycle_);
  if (tracing_) {
    trace_until_rising_edge();
  } else {
    clk_.set(0);
    rtl_.eval();
  }
  client_.before_rising_edge(cycle_);
  bool visible = dma_.sample(cycle_);
  if (registers_->sample(cycle_)) {
    answered_in_ = cycle_;
    answered_.notify(clock_.until(cycle_ + one_cycle));
    visible = true;
  }
  if (!idle_) busy_cycles_ += one_cycle;
  if (!idle_ || visible) awake_until_ = cycle_ + one_cycle + settling_;

  clk_.set(1);
  rtl_.set_time(edge_picoseconds(cycle_ + one_cycle));
  rtl_.eval();
  if (const bool level = irq_pin_.get() != 0; level != irq_level_) {
    irq_level_ = level;
    client_.on_interrupt(level, cycle_);
    visible = true;
  }
  if (const bool idle = idle_pin_.get() != 0; idle != idle_) {
    idle_ = idle;
    if (idle) client_.on_idle();
  }
  cycle_ += one_cycle;
  if (tracing_ && next_cycle() == Cycles::never()) dump(edge_picoseconds(cycle_));
  return visible;
}

std::uint64_t RtlRunner::edge_picoseconds(Cycles cycle) const {
  constexpr std::uint64_t second = 1'000'000'000'000;
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(cycle.count()) * second /
                                    clock_.hertz());
}

void RtlRunner::trace_until_rising_edge() {
  const std::uint64_t begin = edge_picoseconds(cycle_);
  const std::uint64_t end = edge_picoseconds(cycle_ + one_cycle);
  rtl_.eval();
  dump(begin);
  clk_.set(0);
  rtl_.eval();
  dump((begin + end) / 2);
}

void RtlRunner::dump(std::uint64_t picoseconds) {
  const sc_time at(static_cast<double>(picoseconds), sc_core::SC_PS);
  if (window_.from <= at && at <= window_.to) rtl_.dump(picoseconds);
}

std::optional<Stall> RtlRunner::longest_stall() const {
  auto longest = dma_.stall();
  if (auto other = registers_->stall(); other && (!longest || other->since < longest->since)) {
    longest = std::move(other);
  }
  return longest && longest->since < cycle_ ? longest : std::nullopt;
}

std::optional<std::string> RtlRunner::stall() const {
  const auto longest = longest_stall();
  if (!longest) return std::nullopt;
  return fmt::format("{} has not raised {} in the {} cycles since cycle {}", block_,
                     longest->signal, (cycle_ - longest->since).count(), longest->since.count());
}

std::optional<FailureReport> RtlRunner::hang() const {
  const auto longest = longest_stall();
  if (!longest || cycle_ - longest->since < stall_timeout_) return std::nullopt;
  return FailureReport{Failure::hang,
                       *stall() + "; if it is only slow, raise simulation.stall_timeout"};
}

}  // namespace pqvp
