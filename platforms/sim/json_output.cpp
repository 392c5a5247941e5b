#include "platforms/sim/json_output.hpp"

#include "platforms/sim/bus_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "platforms/workloads/schemes/operation.hpp"
#include "rtl-bridge/plugin/input_log.hpp"
#include "rtl-bridge/protocols/table.hpp"

namespace pqvp {
namespace {

using Json = nlohmann::ordered_json;

/// A file's name or a tool's message need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

template <typename Model>
Json described_parameters(Model&& model) {
  Parameters parameters;
  model.declare(parameters);
  Json list = Json::array();
  for (const Parameter& parameter : parameters.list()) {
    Json& entry = list.emplace_back(Json{{"name", parameter.name},
                                         {"type", parameter.type},
                                         {"unit", parameter.unit},
                                         {"help", parameter.help},
                                         {"default", json_of(parameter.get())},
                                         {"expects", expectation(parameter)}});
    if (const Range& range = parameter.range; range.max != 0) {
      entry.update(
          {{"min", range.min}, {"max", range.max}, {"powers_of_two", range.powers_of_two}});
    }
    if (!parameter.choices.empty()) entry["choices"] = parameter.choices;
  }
  return list;
}

Json described(const Statistics& statistics) {
  Json list = Json::array();
  for (const auto& [name, value, unit, help] : statistics) {
    list.push_back({{"name", name}, {"unit", unit}, {"help", help}});
  }
  return list;
}

Json described(const pqvp_ring& ring) {
  const char* tail = "- x - 1";
  if (ring.modulus == PQVP_NEGACYCLIC) tail = "+ 1";
  if (ring.modulus == PQVP_CYCLIC) tail = "- 1";
  return {{"name", ring.name},
          {"id", ring.id},
          {"n", ring.n},
          {"q", ring.q},
          {"modulus", fmt::format("x^{} {}", ring.n, tail)},
          {"small_min", ring.small_min},
          {"small_max", ring.small_max}};
}

Json described(const pqvp_scheme& scheme) {
  const pqvp_scheme_kind& kind = *scheme.kind;
  Json out{{"workload", kind.name}, {"may_fail", scheme.may_fail}};
  for (const unsigned field : schemes::named_fields(kind)) {
    const char* const alias = scheme.aliases[field];
    out["fields"][kind.fields[field]] = {{"bytes", scheme.bytes[field]},
                                         {"alias", alias != nullptr ? alias : ""}};
  }
  const auto names = [&](unsigned bits) {
    std::vector<std::string> found;
    for (const unsigned field : fields_in(bits & ~1U)) found.emplace_back(kind.fields[field]);
    return found;
  };
  for (unsigned operation = 0; const std::string& name : schemes::plain_operations(kind)) {
    const pqvp_operation& does = kind.operations[operation];
    Json draws = Json::object();
    for (const pqvp_draw& draw : scheme.draws) {
      if (draw.name != nullptr && draw.operation == operation) draws[draw.name] = draw.bytes;
    }
    out["operations"][name] = {{"inputs", names(does.inputs)},
                               {"outputs", names(does.outputs)},
                               {"is_random", schemes::reads(does, PQVP_RANDOM)},
                               {"draws", draws}};
    ++operation;
  }
  return out;
}

Json described(const Core& core) {
  const CoreDescription description = core.describe();
  const auto [product, hash, scheme] = core.services();
  Json out{{"design", description.design},
           {"has_rtl", !description.rtl.module.empty()},
           {"offers", Json::object()}};
  if (product.rings != 0) {
    out["offers"]["product"] = {{"longest_sum", product.longest_sum},
                                {"takes_addend", product.takes_addend},
                                {"large_top_first", product.large_top_first},
                                {"product_top_first", product.product_top_first}};
  }
  if (hash.functions != 0) {
    out["offers"]["hash"] = {{"takes_parts", hash.takes_parts}, {"permutes", hash.permutes}};
  }
  for (const pqvp_scheme& each : all_schemes()) {
    if ((scheme.schemes & pqvp_bit(each.id)) != 0) out["offers"]["scheme"].push_back(each.name);
  }
  if (!description.assumptions.empty()) out["assumed_area"] = description.assumed_area;
  return out;
}

Json described(const RtlDesign& design) {
  const auto names = [](const auto& paths) {
    return std::vector<std::string>(paths.begin(), paths.end());
  };
  return {{"top", design.top},
          {"files", names(design.files)},
          {"include_dirs", names(design.include_dirs)},
          {"libraries", names(design.libraries)},
          {"library_suffixes", design.library_suffixes},
          {"parameters", design.parameters},
          {"defines", design.defines}};
}

Json described(const std::vector<Signal>& signals) {
  Json out = Json::object();
  for (const Signal& each : signals) {
    out[each.name()] = {{"names", each.names},
                        {"direction", name_of(each.direction)},
                        {"required", each.need == Signal::required}};
  }
  return out;
}

Json described(const Outline& outline) {
  Json out{{"ports", Json::array()}, {"open_inputs", outline.open_inputs}};
  for (const RtlPort& port : outline.ports) {
    out["ports"].push_back({{"name", port.name},
                            {"direction", name_of(port.direction)},
                            {"width", port.width},
                            {"is_clock", Outline::is_clock(port)},
                            {"has_default", port.has_default},
                            {"undriven", port.undriven}});
  }
  return out;
}

template <typename Model>
Json settings(Model& model, Json out = Json::object()) {
  Parameters parameters;
  model.declare(parameters);
  for (const Parameter& parameter : parameters.list()) {
    const Value value = parameter.get();
    if (parameter.type != "mapping") {
      out[parameter.name] = json_of(value);
    } else if (const auto& text = std::get<std::string>(value); !text.empty()) {
      out[parameter.name] = Json::parse(text);
    }
  }
  return out;
}

Json resolved(Configuration& configuration) {
  Json devices = Json::object();
  for (const auto& [name, type, device] : configuration.devices) {
    devices[name] = settings(*device, {{"type", type->name}});
  }
  Json out{{"format", file_format},
           {"clocks", configuration.clocks},
           {"bus", settings(configuration.bus)},
           {"simulation", settings(configuration.simulation)},
           {"technology", settings(configuration.technology)},
           {"devices", devices},
           {"workload",
            settings(*configuration.workload, {{"name", configuration.workload_type->name}})}};
  for (const auto& [file, hash] : configuration.plugins) out["plugins"].push_back(file);
  for (const auto& [path, text] : configuration.documents.texts()) {
    out["documents"][path] = Json::parse(text);
  }
  return out;
}

}  // namespace

std::string description_json() {
  Json out{{"version", PQVP_VERSION},
           {"sections",
            {{"bus", described_parameters(BusConfig{})},
             {"simulation", described_parameters(SimulationConfig{})},
             {"technology", described_parameters(TechnologyConfig{})}}}};
  for (const DeviceType& type : device_types()) {
    const auto device = type.make();
    Statistics statistics;
    device->report(statistics, {});
    out["devices"][type.name] = {{"help", type.help},
                                 {"accelerator", type.design != nullptr},
                                 {"parameters", described_parameters(*device)},
                                 {"statistics", described(statistics)}};
    if (!type.design) continue;
    const auto& [tested, measured, corners] = type.design->samples;
    out["devices"][type.name]["samples"] = {
        {"tested", tested}, {"measured", measured}, {"corners", corners}};
    out["devices"][type.name]["core"] = described(*device->make_core());
  }
  for (const pqvp_scheme& scheme : all_schemes()) out["schemes"][scheme.name] = described(scheme);
  for (const WorkloadType& type : workload_types()) {
    const auto workload = type.make();
    Statistics statistics;
    workload->report(statistics, 0);
    out["workloads"][type.name] = {{"help", type.help},
                                   {"parameters", described_parameters(*workload)},
                                   {"statistics", described(statistics)}};
  }
  for (const Protocol& each : protocols()) out["protocols"][each.name] = described(each.signals);
  out["waivable_rules"] = waivable_rules();
  Statistics bus;
  BusReport().report(bus, {});
  out["bus_statistics"] = described(bus);
  for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
    out["rings"].push_back(described(*pqvp_ring_at(i)));
  }
  return text_of(out);
}

std::string rtl_json(const Configuration& configuration) {
  Json out = Json::object();
  for (const auto& [name, type, device] : configuration.devices) {
    const auto design = device->rtl(configuration.bus);
    if (!design) continue;
    out[name] = described(*design);
    out[name]["settings"] = settings(*device, {{"type", type->name}});
    if (const auto around = device->rtl_around(configuration.bus)) {
      out[name]["around"] = described(*around);
    }
    if (const auto core = device->make_core()) out[name].update(described(*core));
  }
  return text_of(out);
}

std::string outline_json(const Configuration& configuration, const std::string& device) {
  const auto named =
      std::ranges::find(configuration.devices, device, &Configuration::NamedDevice::name);
  if (named == configuration.devices.end()) throw InputError(device, "is no device");
  return text_of(described(Plugin::inspect(named->device->rtl(configuration.bus).value())));
}

std::string result_json(Configuration& configuration, const Result& result) {
  Json out{{"format", file_format},
           {"status", result.failure ? status_name(result.failure->failure) : "ok"}};
  if (result.failure) out["message"] = result.failure->message;
  out["verified"] = !result.failure && configuration.workload->checked_something();
  out["warnings"] = result.warnings;
  for (const Statistic& figure : result.figures) {
    std::string pointer = "/" + figure.name;
    std::ranges::replace(pointer, '.', '/');
    out[Json::json_pointer(pointer)] = json_of(figure.value);
  }
  out["config"] = resolved(configuration);
  out["provenance"] = {{"version", PQVP_VERSION},
                       {"seed", configuration.simulation.seed},
                       {"rtl", result.rtl_hashes}};
  if (!configuration.plugins.empty()) out["provenance"]["plugins"] = configuration.plugins;
  if (!result.driver_hashes.empty()) out["provenance"]["drivers"] = result.driver_hashes;
  if (!result.elf_hash.empty()) out["provenance"]["elf"] = result.elf_hash;
  if (const auto inputs = InputLog::of_process().found(); !inputs.empty()) {
    out["provenance"]["inputs"] = inputs;
  }
  return text_of(out);
}

std::string error_json(const InputError& error) {
  return text_of(
      {{"status", "bad_input"}, {"error", {{"key", error.key()}, {"message", error.what()}}}});
}

}  // namespace pqvp
