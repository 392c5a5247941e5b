#include "models/cpu/cpu.hpp"

#include <tlm_utils/tlm_quantumkeeper.h>

#include "models/interconnect/blocking_target.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time_stamp;

/// However long the quantum, the kernel and the debugger get a turn after so many cycles.
constexpr Cycles longest_slice{1 << 20};
constexpr Cycles longest_nap_under_debugger{1 << 14};

}  // namespace

Cpu::Cpu(const sc_core::sc_module_name& name, const CpuConfig& config, const Crossing& crossing,
         std::uint32_t bus_bytes)
    : sc_module(name),
      config_(config),
      clock_(crossing.device()),
      memory_("memory", memory_socket, hart_),
      bus_(read_socket, write_socket, crossing, bus_bytes,
           config.port != CpuConfig::Port::private_ram),
      icache_(config.port == CpuConfig::Port::cached ? std::optional(CacheTags(config.icache))
                                                     : std::nullopt),
      interpreter_(config, hart_, memory_, *this, icache_ ? &*icache_ : nullptr) {
  if (icache_) {
    dcache_.emplace("dcache", config, memory_,
                    [this](const Incoherence& access) { environment_->incoherent(access); });
    hart_.loads.wanted = open_to_loads;
    hart_.stores.wanted = open_to_loads | open_to_stores;
  }
  SC_THREAD(run);
  set_stack_size(blocking_stack_bytes);
}

void Cpu::run() {
  reset();
  if (debugged()) halt_ = Halt{};
  while (true) {
    synchronise();
    if (restarting_) reset();
    if (debugged()) serve_debugger();
    if (stopping_) break;
    environment_->synchronised();
    run_until_next_event();
  }
  environment_->stopped();
}

void Cpu::reset() {
  restarting_ = false;
  hart_.x = {};
  hart_.pc = environment_->power_up();
  synchronise();
  hart_.activities.leave_all(hart_.cycle);
  if (hart_.observer != nullptr) hart_.observer->powered_up(Cycles{hart_.cycle}, hart_.pc);
  csrs_ = CsrFile(config_, outside());
  reservation_.reset();
  protection_ = UINT64_MAX;
  traps_ = {};
  if (icache_) icache_->clear();
  if (dcache_) dcache_->clear();
  interpreter_.flush();
}

void Cpu::synchronise() {
  wait(clock_.until(Cycles{hart_.cycle}));
  while (sc_core::sc_pending_activity_at_current_time()) wait(sc_core::SC_ZERO_TIME);
  synchronised_ = true;
}

void Cpu::run_until_next_event() {
  const auto cycles_in = [&](const sc_core::sc_time& time) {
    const sc_core::sc_time& now = sc_time_stamp();
    return clock_.cycle_from(now + std::min(time, clock_.edge(longest_slice))).count();
  };
  const std::int64_t pause =
      std::max(cycles_in(tlm_utils::tlm_quantumkeeper::get_global_quantum()), hart_.cycle + 1);
  const std::int64_t deadline =
      cycles_in(environment_->bus_reaches_nobody() ? Agenda::time_to_activity_off_the_bus()
                                                   : sc_core::sc_time_to_pending_activity());
  synchronised_ = false;
  do {
    if (!take_interrupt()) {
      follow_protection();
      const auto site = stepping_ ? interpreter_.step() : interpreter_.run(pause, deadline);
      if (site && site->obstacle == Site::Obstacle::icache_miss) return fill_icache(*site);
      if (site) execute(*site);
    }
    if (stepping_ && !halt_) halt_ = Halt{.reason = Halt::Reason::step};
  } while (!synchronised_ && !halt_ && hart_.cycle < std::min(pause, deadline));
}

std::uint32_t Cpu::pending() const {
  return (software_irq.read() ? bit_of(Cause::software_interrupt) : 0) |
         (timer_irq.read() ? bit_of(Cause::timer_interrupt) : 0) |
         (external_irq.read() ? bit_of(Cause::external_interrupt) : 0);
}

/// Returns when an interrupt ends it, or for a halt. If it is not `asleep`, it goes round a jump.
void Cpu::idle(bool asleep) {
  const auto ends = [&] {
    return asleep ? (pending() & csrs_.enabled()) != 0 : csrs_.interrupt(pending()).has_value();
  };
  if (asleep && ends()) return;
  synchronise();
  CpuObserver* const observer = asleep ? hart_.observer : nullptr;
  if (observer != nullptr) observer->fell_asleep(Cycles{hart_.cycle});
  idling_ = Idling{asleep, hart_.cycle};
  began_to_idle_.notify(sc_core::SC_ZERO_TIME);
  const std::int64_t round = asleep ? 1 : 1 + config_.jump;
  while (!ends() && !halt_) {
    const auto& rises =
        software_irq.posedge_event() | timer_irq.posedge_event() | external_irq.posedge_event();
    if (debugged()) {
      wait(clock_.edge(longest_nap_under_debugger), rises);
    } else {
      wait(rises);
    }
    const std::int64_t rounds = (cycles_waited() + round - 1) / round;
    (asleep ? counts_.sleep_cycles : hart_.retired) += rounds;
    interpreter_.charge(hart_.pc, {.instructions = asleep ? 0 : rounds,
                                   .icache = {asleep || !icache_ ? 0 : rounds}});
    spend(rounds * round);
    synchronise();
    if (debugged() && !ends()) poll_debugger();
  }
  if (observer != nullptr) observer->woke(Cycles{hart_.cycle});
  idling_.reset();
}

void Cpu::spend(std::int64_t cycles) {
  hart_.cycle += cycles;
  interpreter_.charge(hart_.pc, {.cycles = cycles});
}

/// Those by which the kernel is ahead, while the CPU sleeps or waits for the bus.
std::int64_t Cpu::cycles_waited() const {
  return std::max<std::int64_t>(clock_.cycle_from(sc_time_stamp()).count() - hart_.cycle, 0);
}

CsrFile::Outside Cpu::outside() {
  return {static_cast<std::uint64_t>(hart_.cycle), static_cast<std::uint64_t>(hart_.retired),
          environment_->real_time(clock_.edge(Cycles{hart_.cycle})), pending()};
}

Cpu::Counts Cpu::counts() const {
  Counts counts = counts_;
  counts.instructions = hart_.retired;
  counts.cycles = hart_.cycle + cycles_waited();
  if (!idling_) counts.bus_wait_cycles += cycles_waited();
  if (idling_ && idling_->asleep) counts.sleep_cycles += cycles_waited();
  return counts;
}

Profile Cpu::profile() const {
  Profile profile = interpreter_.profile();
  if (cycles_waited() != 0) profile[hart_.pc].cycles += cycles_waited();
  return profile;
}

}  // namespace pqvp
