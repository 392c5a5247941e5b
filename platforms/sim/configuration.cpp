#include "platforms/sim/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/kernel/input_error.hpp"
#include "platforms/devices/pool.hpp"
#include "platforms/sim/plugins.hpp"

namespace pqvp {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::int64_t slowest_hertz = 1'000;
constexpr std::int64_t fastest_hertz = 100'000'000'000;
constexpr std::size_t most_devices = 256;

Value value_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX) return json.dump();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array() && std::ranges::all_of(json, &Json::is_string)) {
    return json.get<std::vector<std::string>>();
  }
  return json.dump();
}

/// `selector` is the key that chose the model, and is none of its parameters.
template <typename Model>
void configure(Model& model, const std::string& owner, const Json& settings,
               const std::string& selector = {}) {
  Parameters parameters;
  model.declare(parameters);
  for (const auto& [name, value] : settings.items()) {
    if (name != selector && !value.is_null()) parameters.assign(owner, name, value_of(value));
  }
}

template <typename Types>
const auto& find_type(const Types& types, const Json& settings, const char* selector) {
  const std::string wanted = settings.value(selector, "");
  std::vector<std::string> names;
  for (const auto& type : types) {
    if (type.name == wanted) return type;
    names.push_back(type.name);
  }
  throw InputError(selector,
                   fmt::format("is {}, but must be one of {}", wanted.empty() ? "missing" : wanted,
                               fmt::join(names, ", ")));
}

Documents documents_of(const Json& section) {
  Documents::Texts texts;
  for (const auto& [path, document] : section.items()) texts[path] = document.dump();
  return Documents(std::move(texts));
}

std::set<std::string> keys_of(const Json& settings) {
  std::set<std::string> keys;
  for (const auto& item : settings.items()) keys.insert(item.key());
  return keys;
}

bool is_name(const std::string& name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  });
}

}  // namespace

Configuration::Configuration(std::istream& json) try {
  const Json root = Json::parse(json);
  if (root.value("format", file_format) != file_format) {
    throw InputError("format", fmt::format("is not {}, the one that this pqvp reads", file_format));
  }
  const auto section = [&](const char* name) { return root.value(name, Json::object()); };

  const Json clock_section = section("clocks");
  for (const auto& [name, hertz] : clock_section.items()) {
    if (!hertz.is_number_integer() || hertz < slowest_hertz || hertz > fastest_hertz) {
      throw InputError("clocks." + name,
                       fmt::format("is {} Hz, but a clock needs 1 kHz to 100 GHz", hertz.dump()));
    }
    clocks[name] = hertz.get<std::uint64_t>();
  }
  within("bus", [&] { configure(bus, "the bus", section("bus")); });
  within("simulation", [&] { configure(simulation, "the simulation", section("simulation")); });
  within("technology", [&] { configure(technology, "the technology", section("technology")); });
  simulation.gates = section("gates");

  plugins = load_plugins(root.value("plugins", std::vector<std::string>{}));
  documents = documents_of(section("documents"));

  std::vector<DeviceSettings> settings;
  const Json device_section = section("devices");
  if (device_section.size() > most_devices) {
    throw InputError(std::next(device_section.begin(), most_devices).key(),
                     fmt::format("is one device too many: a platform may have {}, and this has {}; "
                                 "remove some",
                                 most_devices, device_section.size()));
  }
  for (const auto& item : device_section.items()) {
    if (!is_name(item.key())) {
      throw InputError(item.key(), "is no name for a device; use letters, digits, _ and -");
    }
    within(item.key(), [&] {
      const DeviceType& type = find_type(device_types(), item.value(), "type");
      auto device = type.make();
      device->name = item.key();
      configure(*device, type.name, item.value(), "type");
      if (!device->enabled()) return;
      device->given = keys_of(item.value());
      settings.push_back({item.key(), &type, device.get()});
      devices.push_back({item.key(), &type, std::move(device)});
    });
  }

  const Json disabled_section = section("disabled");
  for (const auto& [name, place] : disabled_section.items()) {
    const auto [base, count] = place.get<std::pair<std::uint64_t, std::uint64_t>>();
    disabled.push_back({name, base, count * Accelerator::window_bytes});
  }

  within("workload", [&] {
    workload_type = &find_type(workload_types(), section("workload"), "name");
    workload = workload_type->make();
    workload->given = keys_of(section("workload"));
    configure(*workload, workload_type->name, section("workload"), "name");
  });
  for (const auto& each : devices) within(each.name, [&] { each.device->load(documents); });
  workload->fit(settings);
  for (auto& [name, type, device] : devices) {
    if (const BlockConfig* block = device->wiring(); block != nullptr && block->count > 1) {
      device = std::make_unique<Pool>(std::move(device), *type, documents);
    }
  }
  for (const auto& each : devices) within(each.name, [&] { each.device->check(bus); });
  within("workload", [&] { workload->load(documents); });
} catch (const nlohmann::json::exception& error) {
  throw InputError("", fmt::format("the resolved configuration is malformed: {}", error.what()));
}

}  // namespace pqvp
