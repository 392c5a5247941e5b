#include "platforms/sim/address_map.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/kernel/input_error.hpp"
#include "platforms/devices/processor.hpp"
#include "platforms/sim/simulation.hpp"

namespace pqvp {
namespace {

nlohmann::ordered_json map_entry(const Window& window, const std::string& type) {
  return {{"name", window.name}, {"type", type}, {"base", window.base}, {"size", window.size}};
}

template <typename Type>
nlohmann::ordered_json peripheral_entry(const char* name, std::uint32_t register_bytes = 4) {
  auto entry = map_entry({name, Type::base, Type::window_bytes}, name);
  entry["register_bytes"] = register_bytes;
  for (std::uint32_t offset = 0; offset < Type::window_bytes; offset += register_bytes) {
    if (const std::string found = Type::register_name(offset); !found.empty()) {
      entry["registers"][found] = offset;
    }
  }
  return entry;
}

const Configuration::NamedDevice& device_named(const Configuration& configuration,
                                               const std::string& name) {
  return *std::ranges::find(configuration.devices, name, &Configuration::NamedDevice::name);
}

std::string text_setting(const Configuration::NamedDevice& named, const std::string& name) {
  Parameters parameters;
  named.device->declare(parameters);
  const auto found = std::ranges::find(parameters.list(), name, &Parameter::name);
  return std::get<std::string>(found->get());
}

}  // namespace

std::string address_map_json(const Configuration& configuration) {
  Platform platform(configuration.clocks, configuration.bus, configuration.simulation);
  platform.runs_firmware = true;
  wire(configuration, platform);
  if (platform.processor == nullptr) {
    throw InputError("", "the platform has no CPU; add a device such as `cpu: {type: cpu}`");
  }

  auto uart = peripheral_entry<Uart>("uart", 1);
  uart["irq"] = Uart::plic_source;
  const auto& cpu = device_named(configuration, platform.cpu_name);
  nlohmann::ordered_json out{
      {"isa", Isa::parse(text_setting(cpu, "isa")).text()},
      {"cpu_clock", text_setting(cpu, "clock")},
      {"clocks", configuration.clocks},
      {"timer_hz", Clint::hertz},
      {"uart_hz", Uart::crystal_hertz},
      {"last_irq", Plic::source_count - 1},
      {"highest_priority", Plic::max_priority},
      {"peripherals",
       {peripheral_entry<Finisher>("finisher"), peripheral_entry<Clint>("clint"),
        peripheral_entry<Plic>("plic"), uart}}};
  out["blocks"] = out["memories"] = out["scratch"] = nlohmann::ordered_json::array();
  for (const PlacedBlock* block : platform.blocks()) {
    const auto& named = device_named(configuration, block->pool());
    auto& entry = out["blocks"].emplace_back(map_entry(block->window, named.type->name));
    if (block->irq_number) entry["irq"] = *block->irq_number;
    entry["clock"] = text_setting(named, "clock");
    entry["has_shell"] = std::ranges::count(platform.accelerators(), block) != 0;
  }
  for (const Window& each : platform.memories()) out["memories"] += map_entry(each, "memory");
  for (const Window& each : platform.scratch()) out["scratch"] += map_entry(each, "scratch");
  return out.dump() + "\n";
}

}  // namespace pqvp
