#include "platforms/devices/processor.hpp"

#include <fmt/format.h>

#include <bit>

#include "models/accelerators/shell/register_map.h"
#include "models/kernel/input_error.hpp"
#include "platforms/devices/shell_registers.hpp"

namespace pqvp {
namespace {

struct Peripheral {
  Window window;
  std::string (*register_name)(std::uint32_t);
};

template <typename Type>
Peripheral peripheral(const char* name) {
  return {{name, Type::base, Type::window_bytes}, Type::register_name};
}

const std::array<Peripheral, 4> peripherals{peripheral<Uart>("uart"), peripheral<Clint>("clint"),
                                            peripheral<Plic>("plic"),
                                            peripheral<Finisher>("finisher")};

void require_room(const Platform& platform, const Window& wanted) {
  std::vector<Window> taken = platform.memories();
  for (const PlacedBlock* block : platform.blocks()) taken.push_back(block->window);
  for (const Window& other : taken) {
    if (other.base > wanted.last() || wanted.base > other.last()) continue;
    throw InputError(other.name + ".base",
                     fmt::format("is {:#x}, so {} overlaps the CPU's {} at {:#x} to {:#x}; move it",
                                 other.base, other.name, wanted.name, wanted.base, wanted.last()));
  }
}

}  // namespace

Processor::Processor(const sc_core::sc_module_name& name, Platform& on, const CpuConfig& config,
                     const Crossing& crossing, int priority)
    : sc_module(name), platform(on), cpu("cpu", config, crossing, on.bus().config().bytes()) {
  const std::array<RegisterDevice*, 4> devices{&uart, &clint, &plic, &finisher};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    require_room(on, peripherals[i].window);
    on.add_registers(peripherals[i].window, devices[i]->socket);
  }
  const std::string& device = on.cpu_name;
  on.add_master(device + "_memory", cpu.memory_socket, {});
  on.add_master(device, cpu.read_socket, cpu.write_socket,
                {.priority = priority,
                 .trace = on.trace_master(device),
                 .times = &times,
                 .device = config.port != CpuConfig::Port::private_ram ? device : "",
                 .is_aloof = true});
  on.report_dma_to(cpu);
  for (const Window& memory : on.memories()) cpu.add_memory(memory.base, memory.size);
  connect_interrupts();
  uart.cpu_idles = [this] { return cpu.idling().has_value(); };
  if (PlatformTrace* const trace = on.trace()) {
    trace->add_line(device, "external irq", external_irq_);
    trace->add_line(device, "timer irq", timer_irq_);
    trace->add_line(device, "software irq", software_irq_);
    trace->add_line(device, "uart irq", uart_irq_);
  }
}

void Processor::connect_interrupts() {
  clint.software_irq.bind(software_irq_);
  cpu.software_irq.bind(software_irq_);
  clint.timer_irq.bind(timer_irq_);
  cpu.timer_irq.bind(timer_irq_);
  plic.irq.bind(external_irq_);
  cpu.external_irq.bind(external_irq_);
  uart.irq.bind(uart_irq_);

  std::vector lines(Plic::source_count, &low_);
  lines[Uart::plic_source] = &uart_irq_;
  for (const PlacedBlock* block : platform.blocks()) {
    if (block->irq_number == Uart::plic_source) {
      throw InputError(block->name + ".irq",
                       fmt::format("is {}, which is the UART's; take another", Uart::plic_source));
    }
    if (block->irq_number) lines.at(*block->irq_number) = block->irq;
  }
  for (unsigned id = 0; id < Plic::source_count; ++id) plic.sources[id].bind(*lines[id]);
}

void Processor::reset_devices() {
  for (const auto& placed : platform.accelerators()) {
    const auto base = static_cast<std::uint32_t>(placed->window.base);
    cpu.access_register(base + PQVP_REG(IRQ_ENABLE), 0);
    cpu.access_register(base + PQVP_REG(CTRL), PQVP_MASK(CTRL, RESET));
    while (PQVP_GET(STATUS, BUSY, cpu.access_register(base + PQVP_REG(STATUS), {}).value_or(0))) {
    }
  }
  uart.reset();
  clint.reset();
  plic.reset();
}

std::string Processor::register_name(std::uint32_t address) const {
  const auto named = [&](const Window& window, const std::string& name) {
    return name.empty() ? fmt::format("{}+{:#x}", window.name, address - window.base)
                        : window.name + "." + name;
  };
  const auto offset_in = [&](const Window& window) {
    return static_cast<std::uint32_t>(address - window.base);
  };
  for (const auto& [window, name_at] : peripherals) {
    if (window.holds(address)) return named(window, name_at(offset_in(window)));
  }
  for (const auto& placed : platform.accelerators()) {
    if (!placed->window.holds(address)) continue;
    const auto found = shell_register(offset_in(placed->window));
    return named(placed->window, found ? found->name : "");
  }
  for (const PlacedBlock* block : platform.blocks()) {
    if (block->window.holds(address)) return named(block->window, "");
  }
  return fmt::format("{:#010x}", address);
}

bool Processor::does_work(const CpuAccess& access) const {
  if (access.address == Uart::base) return true;
  if (!access.write) return false;
  for (const auto& placed : platform.accelerators()) {
    if (placed->window.holds(access.address)) {
      return access.address == placed->window.base + PQVP_REG(CTRL);
    }
  }
  const auto in_block = [&](const PlacedBlock* block) {
    return block->window.holds(access.address);
  };
  const bool sets_timer =
      access.address > Clint::base && access.address - Clint::base < Clint::window_bytes;
  return sets_timer || std::ranges::any_of(platform.blocks(), in_block);
}

sc_core::sc_time Processor::time_to_alarm() const {
  const CsrFile& csrs = cpu.csr_file();
  const bool waits = cpu.idling() && (cpu.idling()->asleep || csrs.interrupts_on()) &&
                     (csrs.enabled() & bit_of(Cause::timer_interrupt)) != 0;
  return waits && clint.timer_armed() ? clint.until_edge().value() : sc_core::SC_ZERO_TIME;
}

std::uint32_t Processor::peek(const PlacedBlock& accelerator, std::uint32_t offset) {
  std::array<std::uint8_t, 4> bytes{};
  cpu.read(static_cast<std::uint32_t>(accelerator.window.base) + offset, bytes);
  return std::bit_cast<std::uint32_t>(bytes);
}

}  // namespace pqvp
