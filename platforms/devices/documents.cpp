#include "platforms/devices/documents.hpp"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

using Json = nlohmann::ordered_json;

RtlDesign design_of(const Json& json) {
  const auto paths = [&](const char* key) {
    const auto names = json.value(key, std::vector<std::string>{});
    return std::vector<std::filesystem::path>(names.begin(), names.end());
  };
  using Texts = std::map<std::string, std::string>;
  return {.top = json.at("top"),
          .files = paths("files"),
          .include_dirs = paths("include_dirs"),
          .parameters = json.value("parameters", Texts{}),
          .defines = json.value("defines", Texts{}),
          .libraries = paths("libraries"),
          .library_suffixes = json.value("library_suffixes", std::vector<std::string>{}),
          .vhdl_libraries = json.value("vhdl_libraries", Texts{}),
          .waived = {json.value("waive", decltype(Waivers::rules){}), true}};
}

/// A key may hold nothing, one value or a list.
Json listed(const Json& json, const char* key) {
  Json value = json.value(key, Json{});
  if (value.is_array()) return value;
  const bool is_blank = value.is_string() && value.get<std::string>().empty();
  return value.is_null() || is_blank ? Json::array() : Json::array({value});
}

std::vector<LinePort> lines_of(const Json& json, const char* key) {
  std::vector<LinePort> lines;
  for (const Json& each : listed(json, key)) {
    lines.push_back(each.is_string() ? LinePort{each}
                                     : LinePort{each.at("port"), each.at("active_high")});
  }
  return lines;
}

RtlInterface interface_of(const Json& json) {
  RtlInterface ports{.clock = json.at("clock"),
                     .resets = lines_of(json, "reset"),
                     .interrupts = lines_of(json, "interrupt"),
                     .streams = json.value("streams", std::vector<std::string>{}),
                     .clocks = json.value("clocks", RtlDesign::Texts{})};
  if (ports.streams.empty()) {
    const Json& slave = json.at("slave");
    ports.slave = {slave.at("protocol"), slave.at("prefix"),
                   slave.value("ports", RtlDesign::Texts{})};
    if (slave.contains("addresses")) ports.slave.counts_words = slave["addresses"] == "words";
    if (slave.contains("latency")) ports.slave.latency = slave["latency"].get<unsigned>();
  }
  for (const Json& master : listed(json, "master")) ports.masters.push_back(master.at("prefix"));
  for (const LinePort& idle : lines_of(json, "idle")) ports.idle = idle;
  // In hexadecimal, lowest byte first.
  for (const auto& [port, bytes] : json.value("tie", RtlDesign::Texts{})) {
    boost::algorithm::unhex(bytes, std::back_inserter(ports.ties[port]));
  }
  return ports;
}

ScriptStep step_of(const Json& json) {
  using enum ScriptStep::Operation;
  static const std::map<std::string, ScriptStep::Operation> operations{
      {"write", write}, {"read", read}, {"poll", poll},  {"wait_irq", wait_irq},
      {"wait", wait},   {"fill", fill}, {"check", check}};
  ScriptStep step{.operation = operations.at(json.at("op")),
                  .place = json.at("place"),
                  .offset = json.value("offset", 0U),
                  .value = json.value("value", 0U),
                  .mask = json.value("mask", UINT32_MAX),
                  .nanoseconds = json.value("ns", json.value("timeout_ns", std::int64_t{0})),
                  .address = json.value("address", std::uint64_t{0}),
                  .repeat = json.value("repeat", std::uint64_t{1})};
  if (const Json expected = json.value("expect", Json{}); !expected.is_null()) {
    step.expected = expected.get<std::uint32_t>();
  }
  boost::algorithm::unhex(json.value("hex", ""), std::back_inserter(step.pattern));
  return step;
}

}  // namespace

const std::string& Documents::text(const std::string& parameter, const std::string& path) const {
  if (path.empty()) throw InputError(parameter, "is missing; give it the name of a YAML file");
  if (const auto found = texts_.find(path); found != texts_.end()) return found->second;
  throw InputError(parameter,
                   fmt::format("is {}, which is not among the configuration's documents", path));
}

RtlManifest Documents::manifest(const std::string& parameter, const std::string& path) const {
  const Json json = Json::parse(text(parameter, path));
  return {design_of(json), interface_of(json), json.value("driver", "")};
}

RtlDesign Documents::core_manifest(const std::string& parameter, const std::string& path) const {
  return design_of(Json::parse(text(parameter, path)));
}

RtlDesign::Texts Documents::overlay(const RtlDesign& design, const std::string& mapping) {
  RtlDesign::Texts all = design.parameters;
  const Json given = Json::parse(mapping.empty() ? "{}" : mapping);
  for (const auto& item : given.items()) {
    const auto is_the_same = [&](auto& each) { return boost::iequals(each.first, item.key()); };
    if (is_vhdl(design)) std::erase_if(all, is_the_same);
    all[item.key()] =
        item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
  }
  return all;
}

Script Documents::script(const std::string& parameter, const std::string& path) const {
  const Json json = Json::parse(text(parameter, path));
  Script steps;
  for (const Json& step : json.at("steps")) steps.push_back(step_of(step));
  return steps;
}

}  // namespace pqvp
