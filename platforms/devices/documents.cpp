#include "platforms/devices/documents.hpp"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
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
          .library_suffixes = json.value("library_suffixes", std::vector<std::string>{})};
}

RtlInterface interface_of(const Json& json) {
  const Json& slave = json.at("slave");
  RtlInterface ports{
      .clock = json.at("clock"),
      .reset = json.at("reset").at("port"),
      .reset_active_high = json.at("reset").at("active_high"),
      .slave = slave.at("protocol") == "apb" ? SlaveProtocol::apb : SlaveProtocol::axi4_lite,
      .slave_prefix = slave.at("prefix"),
      .interrupt = json.value("interrupt", ""),
      .idle = json.value("idle", "")};
  if (const Json master = json.value("master", Json{}); !master.is_null()) {
    ports.master_prefix = master.at("prefix").get<std::string>();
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
  return {design_of(json), interface_of(json)};
}

RtlDesign Documents::core_manifest(const std::string& parameter, const std::string& path) const {
  return design_of(Json::parse(text(parameter, path)));
}

std::vector<RtlDesign> Documents::designs() const {
  std::vector<RtlDesign> designs;
  for (const auto& [path, text] : texts_) {
    if (const Json json = Json::parse(text); json.contains("top"))
      designs.push_back(design_of(json));
  }
  return designs;
}

Script Documents::script(const std::string& parameter, const std::string& path) const {
  const Json json = Json::parse(text(parameter, path));
  Script steps;
  for (const Json& step : json.at("steps")) steps.push_back(step_of(step));
  return steps;
}

}  // namespace pqvp
