#pragma once

#include <functional>

#include "models/cpu/semihosting/semihosting.hpp"
#include "models/kernel/failure.hpp"
#include "platforms/machine/diagnosis.hpp"
#include "platforms/machine/firmware_options.hpp"
#include "platforms/machine/firmware_report.hpp"
#include "platforms/machine/loader.hpp"
#include "platforms/machine/misuse.hpp"
#include "platforms/machine/stack_limits.hpp"
#include "platforms/machine/stop_signals.hpp"
#include "platforms/machine/stopwatch.hpp"

namespace pqvp {

class GdbServer;
class ToHost;

/// Runs one program on a platform's CPU, from loading it to the end of the simulation.
class FirmwareRun final : public sc_core::sc_module, private CpuEnvironment {
 public:
  /// Semihosting leaves its operations from this number on to applications.
  static constexpr std::uint32_t first_host_call = 0x100;
  /// Serves those, with the kernel's time at the CPU's, and gives the value for a0. It may `fail`.
  using HostCall = std::function<std::uint32_t(std::uint32_t operation, std::uint32_t argument)>;

  /// `file` is the program's name in messages. Throws an InputError if it cannot run here.
  FirmwareRun(const sc_core::sc_module_name& name, Platform& platform, ElfImage image,
              const std::string& file, FirmwareOptions options, Stopwatch& stopwatch,
              HostCall host_call = {});
  ~FirmwareRun() override;

  [[nodiscard]] Cpu& cpu() { return processor_.cpu; }
  [[nodiscard]] const ElfImage& image() const { return image_; }
  [[nodiscard]] const Console& console() const { return processor_.console; }
  [[nodiscard]] std::int64_t operand_bytes() const { return monitor_.operand_bytes(); }

  /// Grows while the CPU runs, or has a timer to wait for.
  [[nodiscard]] std::int64_t progress() const;
  [[nodiscard]] const char* pending() const;
  /// After the simulation. To a hang or a limit it adds where the CPU stands. Misuse fails the run.
  FirmwareReport conclude(std::optional<FailureReport>& failure);
  void warn(std::vector<std::string>& warnings) const;

 private:
  SC_HAS_PROCESS(FirmwareRun);

  struct Exit {
    std::int64_t code = 0;
    std::string by;
    std::string detail;  ///< to follow the code in a message
    bool has_code = true;
  };

  std::uint32_t power_up() override;
  void before(const CpuAccess& access) override;
  void after(const CpuAccess& access, bool ok) override;
  void reached_guard() override;
  void incoherent(const Incoherence& access) override;
  std::uint32_t semihost(std::uint32_t operation, std::uint32_t argument) override;
  std::uint64_t real_time(const sc_core::sc_time& at) override;
  void stack_overflows(std::uint32_t from, std::uint32_t to) override;
  void trap_loop() override;
  [[nodiscard]] bool bus_reaches_nobody() const override {
    return processor_.platform.bus().reaches_nobody();
  }
  void synchronised() override;
  void stopped() override;

  void finish(const Finisher::Request& request);
  ConsoleInput make_input();
  void keep_waiting_for_input();
  void before_line_status(std::uint32_t pc);
  void serve_to_host();
  void exit(Exit exit);
  void record(const Misuse& misuse, std::uint32_t pc);
  void fail_for_misuse(std::optional<FailureReport>& failure) const;
  void update_observed();
  void watch_idling();
  /// Ends the run, or hands it to the debugger.
  void give_up(Failure failure, const std::string& message);

  ElfImage image_;
  FirmwareOptions options_;
  Stopwatch& stopwatch_;
  HostCall host_call_;
  Processor& processor_;
  Loader loader_;
  Semihosting semihosting_;
  Diagnosis diagnosis_{processor_, image_};
  MisuseMonitor monitor_{processor_, image_, diagnosis_};
  std::unique_ptr<GdbServer> gdb_;
  StackLimits stack_limits_{image_, processor_.cpu, processor_.platform.memories()};
  std::unique_ptr<ToHost> to_host_;
  std::unordered_map<std::uint32_t, bool> looks_for_input_;  ///< by the pc that reads LSR
  std::chrono::steady_clock::time_point began_;
  std::optional<StopSignals> signals_;
  bool powered_ = false;
  bool told_of_end_ = false;         ///< of the input
  std::int64_t periods_waited_ = 0;  ///< for standard input
  bool resets_itself_ = false;
  std::optional<std::string> overflow_;  ///< which a debugger may have gone on from
  std::optional<Exit> exit_;
  std::vector<FirmwareReport::Finding> findings_;
  std::int64_t misuses_ = 0;
};

}  // namespace pqvp
