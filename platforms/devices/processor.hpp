#pragma once

#include "models/cpu/cpu.hpp"
#include "models/peripherals/clint.hpp"
#include "models/peripherals/finisher.hpp"
#include "models/peripherals/plic.hpp"
#include "models/peripherals/uart.hpp"
#include "platforms/devices/console.hpp"
#include "platforms/devices/platform.hpp"

namespace pqvp {

/// A platform's CPU with the peripherals of `virt`, wired to its bus and its interrupt lines.
class Processor final : public sc_core::sc_module {
 public:
  /// Comes after all of the platform's devices. Throws an InputError if one is in a
  /// peripheral's way.
  Processor(const sc_core::sc_module_name& name, Platform& on, const CpuConfig& config,
            const Crossing& crossing, int priority);

  /// From the CPU's process. It gives each accelerator a soft reset, which takes time.
  void reset_devices();

  /// Such as "acc.CTRL" or "plic.CLAIM"; the address itself where there is no register.
  [[nodiscard]] std::string register_name(std::uint32_t address) const;
  /// Whether it moves a character, sets the timer or may start a job.
  [[nodiscard]] bool does_work(const CpuAccess& access) const;
  /// How long it will idle unless another interrupt comes before the timer's. 0 if it runs, or
  /// waits for no timer.
  [[nodiscard]] sc_core::sc_time time_to_alarm() const;
  /// An accelerator's register, read with no side effect.
  [[nodiscard]] std::uint32_t peek(const PlacedBlock& accelerator, std::uint32_t offset);

  const Platform& platform;
  Console console;
  Finisher::Handler on_finish;  ///< for whoever runs the program
  /// When the workload will next set `msip`, if it knows.
  std::optional<sc_core::sc_time> doorbell;
  /// The registers of devices that the platform file has, but does not enable.
  std::vector<Window> disabled;
  MasterTimes times;  ///< unless its port is private
  Cpu cpu;
  Uart uart{"uart", console.stream};
  Clint clint{"clint"};
  Plic plic{"plic"};
  Finisher finisher{"finisher", [this](const Finisher::Request& request) { on_finish(request); }};

 private:
  void connect_interrupts();

  sc_core::sc_signal<bool> software_irq_{"software_irq"}, timer_irq_{"timer_irq"},
      external_irq_{"external_irq"}, uart_irq_{"uart_irq"}, low_{"low"};
};

}  // namespace pqvp
