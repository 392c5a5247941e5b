#pragma once

#include "models/cpu/bus_port.hpp"
#include "models/cpu/cpu_observer.hpp"
#include "models/cpu/data_cache.hpp"
#include "models/cpu/trap_log.hpp"

namespace pqvp {

/// A load or a store.
struct CpuAccess {
  std::uint32_t pc = 0;
  std::uint32_t address = 0;
  std::uint32_t bytes = 0;
  bool write = false;
  std::uint32_t value = 0;  ///< of a load, only once it is done
  bool to_memory = false;   ///< and not to a device or a hole

  [[nodiscard]] bool hits(const Watchpoint& range) const {
    return (write ? range.on_write : range.on_read) && range.bytes != 0 &&
           (address - range.address < range.bytes || range.address - address < bytes);
  }
};

/// The system around the CPU. All calls come from the CPU's process. Except in `real_time`, `after`
/// and `incoherent`, which a DMA may also cause, the kernel's time is the CPU's.
class CpuEnvironment {
 public:
  /// At the start and after each reset. It loads the program, and gives its first address.
  virtual std::uint32_t power_up() = 0;
  /// Around each access that is not to memory, or that `Cpu::observe` has named.
  virtual void before(const CpuAccess& access) = 0;
  virtual void after(const CpuAccess& access, bool ok) = 0;
  /// Before an instruction that `Cpu::guard` has named. It must take that guard away.
  virtual void reached_guard() {}
  /// Before an instruction that takes sp below the floor that `Cpu::limit_stacks` gives.
  virtual void stack_overflows(std::uint32_t /*from*/, std::uint32_t /*to*/) {}
  virtual void incoherent(const Incoherence& /*access*/) {}
  /// Gives the value for a0.
  virtual std::uint32_t semihost(std::uint32_t operation, std::uint32_t argument) = 0;
  /// For the `time` CSR.
  virtual std::uint64_t real_time(const sc_core::sc_time& at) = 0;
  virtual void trap_loop() = 0;
  /// Whether the bursts that are under way can do nothing that the CPU would notice off the bus.
  [[nodiscard]] virtual bool bus_reaches_nobody() const { return false; }
  /// Comes at least once a quantum while the CPU runs.
  virtual void synchronised() {}
  /// The CPU does nothing more, because of `Cpu::stop` or else because the debugger killed it.
  virtual void stopped() = 0;

 protected:
  ~CpuEnvironment() = default;
};

/// An RV32 hart with machine and user mode.
///
/// It runs ahead of the kernel, but begins no instruction at or after the next event that can
/// reach it, which is any but those of background traffic. It lets each instant settle before it
/// looks. So nothing depends on the quantum, or on DMI. A simulation can hold only one.
class Cpu final : public sc_core::sc_module, public DebugTarget, public Snooper, private DataPath {
 public:
  static constexpr const char* help =
      "An RV32 CPU with user mode, PMP and caches, and with a UART, a CLINT, a PLIC and a test "
      "finisher where QEMU's virt has them.";

  /// For what takes no time on the bus: the data of fetches, and of caches or a private port.
  InitiatorSocket memory_socket{"memory_socket"};
  InitiatorSocket read_socket{"read_socket"};
  InitiatorSocket write_socket{"write_socket"};
  sc_core::sc_in<bool> software_irq{"software_irq"};
  sc_core::sc_in<bool> timer_irq{"timer_irq"};
  sc_core::sc_in<bool> external_irq{"external_irq"};

  struct Counts {
    std::int64_t instructions = 0;
    std::int64_t cycles = 0;
    std::int64_t sleep_cycles = 0;
    std::int64_t bus_wait_cycles = 0;
    std::int64_t interrupts = 0;
    std::int64_t exceptions = 0;
    std::int64_t write_backs = 0;
  };

  /// Only an interrupt can get it out of these.
  struct Idling {
    bool asleep = false;  ///< in `wfi`, and not at a jump to itself
    std::int64_t since = 0;
  };

  Cpu(const sc_core::sc_module_name& name, const CpuConfig& config, const Crossing& crossing,
      std::uint32_t bus_bytes);

  /// It must have one before the simulation starts.
  void run_in(CpuEnvironment& environment) { environment_ = &environment; }

  /// Code can run from memories only, and only they take misaligned accesses.
  void add_memory(std::uint64_t base, std::uint64_t size) { memory_.add_memory(base, size); }
  /// Accesses to memory that the environment is to hear of. Replaces the whole set.
  void observe(std::vector<Watchpoint> ranges);
  /// Instructions that the environment is to hear of, in rising order. Replaces the whole set.
  void guard(std::vector<std::uint32_t> addresses);
  void limit_stacks(std::function<std::uint32_t(std::uint32_t sp)> floor_under) {
    hart_.stack.floor_under = std::move(floor_under);
  }
  void forget_stack_limit() { hart_.stack.forget_floor(); }
  void snoop(const std::string& master, const Transfer& transfer,
             const sc_core::sc_time& at) override;
  /// Writes memory as a coherent DMA would, in no time.
  void deliver(std::uint32_t address, std::span<const std::uint8_t> bytes);
  /// These two take effect after the current instruction.
  void stop() { stopping_ = true; }
  void restart() { restarting_ = true; }
  /// Work is getting done, so interrupts that follow each other at once are no trap loop.
  void note_progress() { traps_.note_progress(); }
  /// For the environment, inside a call from the CPU. It takes the CPU's time.
  std::optional<std::uint32_t> access_register(std::uint32_t address,
                                               std::optional<std::uint32_t> value);

  /// Before the simulation starts. It changes no timing, and without one the CPU does no extra
  /// work.
  void report_to(CpuObserver& observer) { hart_.observer = &observer; }
  /// Before the simulation starts. The CPU then halts before its first instruction.
  void attach(Debugger& debugger) { debugger_ = &debugger; }
  [[nodiscard]] bool debugged() const { return debugger_ != nullptr; }
  /// With a debugger: halts before the next instruction, and tells it why.
  void halt_for(std::string fault);
  /// With a debugger: holds simulated time until it asks for a halt.
  void wait_for_debugger() { awaits_debugger_ = true; }

  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] std::uint32_t pc() const { return hart_.pc; }
  [[nodiscard]] std::uint32_t return_address() const { return hart_.x[1]; }
  [[nodiscard]] std::uint32_t pending() const;
  [[nodiscard]] const CsrFile& csr_file() const { return csrs_; }
  [[nodiscard]] const TrapLog& traps() const { return traps_; }
  [[nodiscard]] const std::optional<Idling>& idling() const { return idling_; }
  [[nodiscard]] const sc_core::sc_event& began_to_idle() const { return began_to_idle_; }

  [[nodiscard]] Counts counts() const;
  [[nodiscard]] const CpuConfig& config() const { return config_; }
  [[nodiscard]] MasterTraffic traffic() const { return bus_.traffic(); }
  [[nodiscard]] Profile profile() const;
  [[nodiscard]] std::vector<std::uint32_t> executed(std::uint32_t first, std::uint64_t end) const {
    return interpreter_.executed(first, end);
  }
  [[nodiscard]] std::uint32_t stack_bytes() const { return hart_.stack.deepest(); }
  [[nodiscard]] ActivityClock::Totals activities() const {
    return hart_.activities.until(hart_.cycle);
  }

  std::size_t read(std::uint32_t address, std::span<std::uint8_t> bytes) override;
  std::size_t write(std::uint32_t address, std::span<const std::uint8_t> bytes) override;
  std::uint32_t read_register(unsigned number) override;
  void write_register(unsigned number, std::uint32_t value) override;
  [[nodiscard]] std::vector<CsrName> csrs() const override { return CsrFile::names(); }
  std::optional<std::uint32_t> read_csr(std::uint16_t number) override;
  bool write_csr(std::uint16_t number, std::uint32_t value) override;
  void set_breakpoints(std::vector<std::uint32_t> addresses) override;
  void set_watchpoints(std::vector<Watchpoint> watchpoints) override;
  void reset() override;

 private:
  SC_HAS_PROCESS(Cpu);
  using Site = Interpreter::Site;
  /// The word that `lr` has read.
  struct Reservation {
    std::uint32_t address = 0;
    std::uint32_t value = 0;
  };

  // cpu.cpp: time and the main loop.
  void run();
  void run_until_next_event();
  void synchronise();
  void idle(bool asleep);
  void spend(std::int64_t cycles);
  [[nodiscard]] std::int64_t cycles_waited() const;
  [[nodiscard]] CsrFile::Outside outside();

  // cpu_instructions.cpp: what the interpreter leaves to the CPU.
  void execute(const Site& site);
  void retire(const Site& site, std::uint32_t result = 0);
  void trap(Cause cause, std::uint32_t value = 0, std::string reason = {});
  void trap_on_fetch(std::uint32_t pc);
  void trap_as_illegal(const Instruction& instruction);
  /// Takes `fault`, and says so, if PMP denies that right.
  bool pmp_traps(Pmp::Right right, std::uint32_t address, Cause fault);
  [[nodiscard]] bool may_execute(std::uint32_t address, std::uint32_t bytes) const override;
  /// Keeps the fast paths to what the mode and PMP now allow.
  void follow_protection();
  bool take_interrupt();
  void access_csr(const Site& site);
  void ebreak(const Site& site);
  bool is_semihosting_call(std::uint32_t pc);

  // cpu_memory.cpp: the accesses that miss the fast path, and their time.
  bool open(std::uint32_t address, bool store) override;
  void load_or_store(const Site& site);
  /// Tells the environment of an access that it is to hear of, and says whether it did.
  bool announce(const CpuAccess& access);
  bool transfer(CpuAccess& access);
  bool over_bus(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data);
  void through_dcache(std::uint32_t address, std::uint32_t bytes, bool store);
  void manage_dcache(const Site& site);
  void post(const Window& part);
  void fill_icache(const Site& site);
  /// Waits for the bus until that cycle, and gives how long that took.
  std::int64_t stall_until(Cycles cycle);

  // cpu_atomics.cpp
  void atomic(const Site& site);
  /// Takes the trap, and says so, if an atomic may not go to `address`.
  bool atomic_traps(std::uint32_t address, bool stores);
  /// Takes the time of a load or a store in memory, and moves no data.
  void wait_for_word(std::uint32_t address, bool store);

  // cpu_debug.cpp
  void serve_debugger();
  void poll_debugger();
  bool hits_watchpoint(const CpuAccess& access);
  void watch_dma(const std::string& master, const Transfer& transfer, const sc_core::sc_time& at);
  void update_watches();
  void update_breakpoints();

  CpuConfig config_;
  Clock clock_;
  CpuEnvironment* environment_ = nullptr;
  Hart hart_;
  CsrFile csrs_{config_, {}};
  std::uint64_t protection_ = 0;  ///< that of `csrs_` when the fast paths last followed it
  std::optional<Reservation> reservation_;
  TrapLog traps_;
  MemoryPort memory_;
  BusPort bus_;
  std::optional<CacheTags> icache_;
  std::optional<DataCache> dcache_;
  Interpreter interpreter_;
  Counts counts_;
  std::vector<Watchpoint> observed_;
  std::vector<std::uint32_t> guarded_;

  bool synchronised_ = false;  ///< since the deadline was worked out, which it may have outdated
  bool stopping_ = false;
  bool restarting_ = false;
  std::optional<Idling> idling_;
  sc_core::sc_event began_to_idle_;

  Debugger* debugger_ = nullptr;
  std::vector<std::uint32_t> breakpoints_;
  std::vector<Watchpoint> watchpoints_;
  std::optional<Halt> halt_;
  std::optional<std::pair<sc_core::sc_time, Halt>> dma_halt_;  ///< from when on it is due
  bool stepping_ = false;
  bool awaits_debugger_ = false;
  std::int64_t next_poll_ = 0;
};

}  // namespace pqvp
