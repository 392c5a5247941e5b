#include "platforms/machine/firmware_run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "models/cpu/gdb/gdb_server.hpp"
#include "models/kernel/input_error.hpp"
#include "platforms/machine/status_read.hpp"
#include "platforms/machine/to_host.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time_stamp;

constexpr std::size_t most_findings = 50;
/// Of the slowest clock: far longer than an interrupt takes to cross to the CPU.
constexpr Cycles idle_check_period{1024};
/// So many reads at the end of the input show a program that does not know of it.
constexpr std::int64_t reads_in_vain = 10'000;

double now_ns() { return sc_time_stamp() / sc_core::sc_time(1, sc_core::SC_NS); }

void tell(const std::string& text) {
  std::cout.flush();
  std::cerr << text + '\n' << std::flush;
}

/// The kernel stands still meanwhile, so its watchdog cannot end the wait.
void wait_for(GdbServer& gdb, const SimulationConfig& config) {
  tell(fmt::format("Waiting for GDB on 127.0.0.1:{}", gdb.port()));
  const std::chrono::nanoseconds limit(config.max_wall_time_ns);
  if (config.max_wall_time_ns == 0 || gdb.attaches_within(limit)) return;
  fail(Failure::time_limit,
       fmt::format("stopped at the wall-clock limit of {:g} s, waiting for GDB to attach",
                   std::chrono::duration<double>(limit).count()));
}

Processor& processor_of(const Platform& platform) {
  if (platform.processor != nullptr) return *platform.processor;
  throw InputError("", "firmware needs a CPU; add a device such as `cpu: {type: cpu}`");
}

/// Calls `make`, and names a parameter of the workload in any InputError.
template <typename Make>
decltype(auto) for_parameter(const char* name, const char* joint, Make make) {
  try {
    return make();
  } catch (const InputError& error) {
    throw InputError(std::string("workload.") + name, joint + std::string(error.what()));
  }
}

}  // namespace

FirmwareRun::FirmwareRun(const sc_core::sc_module_name& name, Platform& platform, ElfImage image,
                         const std::string& file, FirmwareOptions options, Stopwatch& stopwatch,
                         HostCall host_call)
    : sc_module(name),
      image_(std::move(image)),
      options_(std::move(options)),
      stopwatch_(stopwatch),
      host_call_(std::move(host_call)),
      processor_(processor_of(platform)),
      loader_(image_, file, platform.memories(), platform.scratch()),
      semihosting_(for_parameter("folder", "is of no use: ", [&] {
        const auto time_ns = [] { return static_cast<std::uint64_t>(now_ns()); };
        // The command line is not the file's path, on which the cycles would then
        // depend.
        return Semihosting(processor_.cpu, {processor_.console.stream, std::cerr, make_input(),
                                            options_.folder, "firmware", time_ns});
      })) {
  cpu().config().isa().require(image_.architecture(), file, platform.cpu_name + ".isa");
  cpu().run_in(*this);
  processor_.uart.feed(make_input());
  if (image_.address_of("tohost")) serve_to_host();
  if (options_.check_stack) {
    cpu().limit_stacks([this](std::uint32_t sp) { return stack_limits_.under(sp).floor; });
  }
  processor_.on_finish = [this](const Finisher::Request& request) { finish(request); };
  if (options_.gdb >= 0) {
    gdb_ = for_parameter("gdb", "is of no use: ", [&] {
      return std::make_unique<GdbServer>(static_cast<std::uint16_t>(options_.gdb));
    });
    cpu().attach(*gdb_);
  }
  SC_THREAD(watch_idling);
}

FirmwareRun::~FirmwareRun() = default;

ConsoleInput FirmwareRun::make_input() {
  if (options_.input) return ConsoleInput(*options_.input);
  return {STDIN_FILENO, [this] { keep_waiting_for_input(); }};
}

/// The kernel stands still meanwhile, so its watchdog cannot end the wait.
void FirmwareRun::keep_waiting_for_input() {
  synchronised();
  constexpr int periods_in_silence = 40;
  if (++periods_waited_ == periods_in_silence && isatty(STDIN_FILENO) == 0) {
    tell("simulated time stands still while the program waits for standard input");
  }
  const std::chrono::nanoseconds limit(processor_.platform.simulation().max_wall_time_ns);
  if (limit.count() == 0 || std::chrono::steady_clock::now() - began_ < limit) return;
  fail(Failure::time_limit,
       fmt::format("stopped at the wall-clock limit of {:g} s, waiting for standard input",
                   std::chrono::duration<double>(limit).count()));
}

void FirmwareRun::before_line_status(std::uint32_t pc) {
  const auto [looks, is_new] = looks_for_input_.try_emplace(pc);
  if (is_new) looks->second = tests_lowest_bit(cpu(), pc);
  if (looks->second) processor_.uart.expect_look();
  if (processor_.uart.looks_in_vain() >= reads_in_vain && !std::exchange(told_of_end_, true)) {
    tell(fmt::format("the input ran out, and the program still polls the UART at pc {}",
                     diagnosis_.place(pc)));
  }
}

void FirmwareRun::serve_to_host() {
  ToHost::Handlers handlers{
      .exit = [this](std::uint32_t code) { exit({code, "tohost"}); },
      .refuse =
          [this](const std::string& what) {
            give_up(Failure::firmware_failure,
                    fmt::format(
                        "at pc {} the firmware asked tohost for {}, but pqvp takes only an exit "
                        "there, or printing by the console device or by write; use the UART "
                        "or semihosting",
                        diagnosis_.place(cpu().pc()), what));
          },
      .served_late =
          [this] {
            if (exit_) stopped();
          }};
  to_host_ = std::make_unique<ToHost>("to_host", cpu(), image_, processor_.console.stream,
                                      processor_.platform.slowest_clock().edge(idle_check_period),
                                      std::move(handlers));
}

std::uint32_t FirmwareRun::power_up() {
  if (std::exchange(powered_, true)) {
    processor_.reset_devices();
    semihosting_.reset();
    monitor_.reset();
    std::exchange(resets_itself_, false) ? loader_.reload(cpu()) : loader_.load(cpu());
    return image_.entry();
  }
  loader_.load(cpu());
  update_observed();
  began_ = std::chrono::steady_clock::now();
  if (gdb_) wait_for(*gdb_, processor_.platform.simulation());
  // While the CPU waits for GDB, nothing would look at a signal.
  if (!gdb_ && !host_call_) signals_.emplace();
  stopwatch_.start();
  return image_.entry();
}

void FirmwareRun::update_observed() {
  auto ranges = monitor_.changed_ranges();
  if (!ranges) return;
  if (to_host_) ranges->push_back(to_host_->range());
  if (const auto& heap_end = stack_limits_.heap_end()) ranges->push_back(*heap_end);
  cpu().observe(std::move(*ranges));
}

void FirmwareRun::before(const CpuAccess& access) {
  if (const auto misuse = monitor_.before(access)) record(*misuse, access.pc);
  if (access.address == Uart::line_status && !access.write) before_line_status(access.pc);
}

void FirmwareRun::after(const CpuAccess& access, bool ok) {
  diagnosis_.note(access, ok);
  if (ok) monitor_.after(access);
  if (ok && processor_.does_work(access)) cpu().note_progress();
  update_observed();
  if (ok && to_host_ && access.hits(to_host_->range())) to_host_->stored(access);
  if (access.hits(stack_limits_.heap_end().value_or(Watchpoint{}))) cpu().forget_stack_limit();
}

void FirmwareRun::reached_guard() { record(monitor_.reached_guard(), cpu().pc()); }

void FirmwareRun::incoherent(const Incoherence& access) {
  if (const auto misuse = monitor_.incoherent(access)) record(*misuse, cpu().pc());
}

void FirmwareRun::stack_overflows(std::uint32_t from, std::uint32_t to) {
  const auto [floor, below] = stack_limits_.under(from);
  overflow_ = fmt::format(
      "stack overflow at pc {}: sp goes down to {:#x}, which is {} bytes below the end of {}; ra "
      "is {}. "
      "Give the stack more room, or make large local arrays static; if that is no stack, set "
      "workload.check_stack=false",
      diagnosis_.place(cpu().pc()), to, floor - to, below,
      diagnosis_.place(cpu().return_address()));
  give_up(Failure::firmware_failure, *overflow_);
}

void FirmwareRun::record(const Misuse& misuse, std::uint32_t pc) {
  ++misuses_;
  const auto same = [&](const FirmwareReport::Finding& known) {
    const Symbol* const function = image_.function_at(pc);
    return (known.pc == pc || (function != nullptr && function == image_.function_at(known.pc))) &&
           known.ra == cpu().return_address() && known.kind == misuse.kind &&
           known.where == misuse.where;
  };
  const auto known = std::ranges::find_if(findings_, same);
  if (known != findings_.end()) ++known->times;
  const bool is_news = known == findings_.end() && findings_.size() < most_findings;
  if (!is_news && !options_.strict) return;
  // A driver's accesses often come from one small function, so its caller says more.
  const std::string message =
      fmt::format("at {}, pc {}: {}; ra is {}", time_text(sc_time_stamp()), diagnosis_.place(pc),
                  misuse.what, diagnosis_.place(cpu().return_address()));
  if (is_news) {
    findings_.push_back({misuse.kind, now_ns(), pc, cpu().return_address(), image_.describe(pc),
                         misuse.where, message});
  }
  options_.strict ? give_up(Failure::driver_misuse, message) : tell("driver misuse " + message);
}

std::uint32_t FirmwareRun::semihost(std::uint32_t operation, std::uint32_t argument) {
  if (operation >= first_host_call && host_call_) return host_call_(operation, argument);
  const auto [value, ended] = semihosting_.call(operation, argument);
  if (ended)
    exit({ended->code, "semihosting", ended->normal ? "" : " (" + ended->reason + ")",
          ended->has_code});
  if (semihosting_.reads_past_end() == reads_in_vain && !std::exchange(told_of_end_, true)) {
    give_up(
        Failure::hang,
        fmt::format("the input ran out, and the program has asked for a character {} more times. "
                    "picolibc's getchar gives 255 there, not EOF; test for that, or use read",
                    reads_in_vain));
  }
  return value;
}

std::uint64_t FirmwareRun::real_time(const sc_core::sc_time& at) {
  return processor_.clint.mtime(at);
}

void FirmwareRun::finish(const Finisher::Request& request) {
  using Kind = Finisher::Request::Kind;
  resets_itself_ = request.kind == Kind::reset;
  if (resets_itself_) return cpu().restart();
  if (request.kind == Kind::passed) return exit({0, "finisher"});
  if (request.code != 0) return exit({request.code, "finisher"});
  exit({1, "finisher", " (it gave the finisher a failure with code 0)"});
}

void FirmwareRun::exit(Exit exit) {
  if (to_host_) to_host_->flush();
  if (!exit_) exit_ = std::move(exit);
  cpu().stop();
}

void FirmwareRun::synchronised() {
  if (!StopSignals::held()) return;
  tell("stopped at " + time_text(sc_time_stamp()) + diagnosis_.report());
  signals_.reset();
}

void FirmwareRun::stopped() {
  if (!std::cout.flush()) {
    fail(Failure::firmware_failure, "what the firmware printed could not all be written");
  }
  if (!exit_) fail(Failure::firmware_failure, "GDB killed the firmware before its end");
  if (exit_->code != 0) {
    const auto trap = cpu().traps().unfinished();
    fail(Failure::firmware_failure,
         fmt::format("the firmware exited with code {}{}{}", exit_->code, exit_->detail,
                     trap ? ", in the handler of: " + diagnosis_.describe(*trap) : ""));
  }
  sc_core::sc_stop();
}

void FirmwareRun::give_up(Failure failure, const std::string& message) {
  if (!cpu().debugged()) fail(failure, message);
  cpu().halt_for(failure == Failure::hang ? message + diagnosis_.report() : message);
}

void FirmwareRun::trap_loop() {
  const TrapLog& traps = cpu().traps();
  const Trap first = traps.unfinished().value();
  const char* advice = "its handler returns without removing the cause";
  if (first.pc != traps.last()->pc) {
    advice =
        traps.last()->pc == 0 ? "mtvec is 0, so there is no handler" : "its handler faults too";
  }
  give_up(Failure::hang, fmt::format("trap loop after {}: {}", diagnosis_.describe(first), advice));
}

void FirmwareRun::watch_idling() {
  const sc_core::sc_time period = processor_.platform.slowest_clock().edge(idle_check_period);
  std::optional<std::int64_t> suspected;
  std::optional<std::int64_t> told;
  while (true) {
    if (!cpu().idling()) wait(cpu().began_to_idle());
    const sc_core::sc_time& now = sc_time_stamp();
    // While the timer is set, nothing can change before the kernel's next event.
    const sc_core::sc_time quiet =
        std::min(processor_.time_to_alarm(), sc_core::sc_time_to_pending_activity());
    wait(std::max(processor_.doorbell.value_or(now), now + std::max(period, quiet)) - now);
    synchronised();
    const auto idling = cpu().idling();
    const bool can_leave = !idling || ((idling->asleep || cpu().csr_file().interrupts_on()) &&
                                       diagnosis_.interrupt_may_come());
    // It takes two looks, since a job may have ended with its interrupt still on the way.
    const auto earlier =
        std::exchange(suspected, can_leave ? std::nullopt : std::optional(idling->since));
    if (can_leave || earlier != suspected) continue;
    const std::string message =
        fmt::format("since {} the CPU {}", time_text(cpu().clock().edge(Cycles{idling->since})),
                    idling->asleep ? "has been asleep in wfi, and nothing can wake it"
                                   : "has been in an endless loop that no interrupt can end");
    if (!cpu().debugged()) fail(Failure::hang, message);
    if (std::exchange(told, suspected) != suspected) {
      tell(message + "; press Ctrl-C in GDB" + diagnosis_.report());
    }
    cpu().wait_for_debugger();
  }
}

std::int64_t FirmwareRun::progress() const {
  const Cpu& cpu = processor_.cpu;
  const bool timed = (cpu.csr_file().enabled() & bit_of(Cause::timer_interrupt)) != 0 &&
                     processor_.clint.timer_armed();
  const Cpu::Counts counts = cpu.counts();
  return timed || cpu.debugged() || diagnosis_.awaits_input() ? counts.cycles : counts.instructions;
}

const char* FirmwareRun::pending() const {
  const auto& idling = processor_.cpu.idling();
  if (!idling) return "the firmware";
  return idling->asleep ? "an interrupt, with the CPU asleep in wfi" : "an interrupt";
}

/// Misuse came before any other failure, and is its likely cause. So the status is the one that a
/// strict run would have.
void FirmwareRun::fail_for_misuse(std::optional<FailureReport>& failure) const {
  if (findings_.empty() || (options_.allow_misuse && !options_.strict)) return;
  if (failure &&
      (failure->failure == Failure::driver_misuse || failure->failure == Failure::internal_error)) {
    return;
  }
  std::string message = fmt::format(
      "the firmware misused a device {} {}. Correct the driver, or set workload.allow_misuse=true "
      "if it does so on purpose",
      misuses_ == 1 ? "once," : fmt::format("{} times, first", misuses_), findings_[0].message);
  if (failure) {
    message += fmt::format(". The run then ended as {}: {}", status_name(failure->failure),
                           failure->message);
  }
  failure = {Failure::driver_misuse, message};
}

FirmwareReport FirmwareRun::conclude(std::optional<FailureReport>& failure) {
  processor_.console.stream.flush();
  signals_.reset();
  const bool never_began = gdb_ && !gdb_->was_attached();
  if (failure && is_limit(failure->failure) && !never_began)
    failure->message += diagnosis_.report();
  if (overflow_ && !failure) failure = {Failure::firmware_failure, *overflow_};
  fail_for_misuse(failure);
  if (cpu().debugged()) {
    const auto status = exit_ ? static_cast<int>(exit_->code & 0xFF) : 0;
    gdb_->exited(status == 0 && failure ? (is_limit(failure->failure) ? 3 : 1) : status);
  }
  FirmwareReport report(image_, cpu());
  if (exit_) report.exit = {exit_->code, exit_->by, exit_->has_code};
  report.findings = findings_;
  report.misuses = misuses_;
  return report;
}

void FirmwareRun::warn(std::vector<std::string>& warnings) const {
  const auto& more = semihosting_.warnings();
  warnings.insert(warnings.end(), more.begin(), more.end());
  if (exit_ && !exit_->has_code) {
    warnings.emplace_back(
        "the program gave no exit code, so it counts as passed: semihosting's SYS_EXIT has no "
        "exit code on RV32; end it with SYS_EXIT_EXTENDED or the test finisher");
  }
  if (!options_.allow_misuse) return;
  if (options_.strict) {
    warnings.emplace_back("workload.allow_misuse has no effect with --strict; drop one");
  } else if (misuses_ != 0) {
    warnings.push_back(
        fmt::format("the firmware misused a device {}, which workload.allow_misuse permits",
                    misuses_ == 1 ? "once" : fmt::format("{} times", misuses_)));
  }
}

}  // namespace pqvp
