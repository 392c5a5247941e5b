#include "platforms/workloads/kem/placement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/accelerators/multiplier.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp::kem {
namespace {

using Kind = Places::Kind;

constexpr std::string_view keccak_type = "keccak";

std::optional<Parameter> ring_of(Device& device) {
  Parameters parameters;
  device.declare(parameters);
  const auto found = std::ranges::find(parameters.list(), "ring", &Parameter::name);
  return found != parameters.list().end() ? std::optional(*found) : std::nullopt;
}

/// `software` for a type that takes no part of a scheme but its hashes, or none at all.
Kind kind_of(const DeviceType& type) {
  if (type.name == "copma-coprocessor") return Kind::coprocessor;
  if (type.name == "scloud") return Kind::scloud_core;
  return ring_of(*type.make()) ? Kind::multiplier : Kind::software;
}

/// Whether some configuration of the type can run the scheme.
bool suits(const DeviceType& type, const pqvp_kem& kem) {
  const std::string name = kem.name;
  if (kind_of(type) == Kind::coprocessor) return kem.family == PQVP_FAMILY_SABER;
  if (kind_of(type) == Kind::scloud_core) {
    return kem.family == PQVP_FAMILY_SCLOUD && !name.ends_with("-reference");
  }
  const auto device = type.make();
  const auto ring = ring_of(*device);
  return ring && std::ranges::count(ring->choices, name) != 0;
}

bool uses_sha3(const pqvp_kem& kem) {
  return kem.family != PQVP_FAMILY_SNTRUP && kem.family != PQVP_FAMILY_NTRULPR &&
         kem.family != PQVP_FAMILY_BRLWE;
}

std::string ways_out(const pqvp_kem& kem) {
  std::vector<std::string> names;
  for (const DeviceType& type : device_types()) {
    if (suits(type, kem)) names.push_back(type.name);
  }
  const std::string fitting =
      names.empty() ? "no accelerator but the Keccak engine fits it"
                    : fmt::format("the accelerators that fit it are: {}", fmt::join(names, ", "));
  return fitting +
         "; workload.offload=false runs it in software, and "
         "workload.offload_products=false all but its hashing";
}

std::string usual_scheme(const DeviceSettings& settings) {
  if (const auto ring = ring_of(*settings.device)) return std::get<std::string>(ring->get());
  return kind_of(*settings.type) == Kind::scloud_core ? "scloud128" : "saber";
}

/// Gives why the device cannot take the scheme, or else makes it the place.
std::optional<std::string> settle_on(const DeviceSettings& settings, Places& places) {
  const pqvp_kem& kem = *places.kem;
  const std::string who = fmt::format("{} ({})", settings.name, settings.type->name);
  if (!suits(*settings.type, kem)) return who + " cannot run it";
  if (const auto ring = ring_of(*settings.device)) {
    const Value before = ring->get();
    const bool follows = !settings.given.contains("ring");
    if (follows) ring->set(std::string(kem.name));
    std::unique_ptr<Core> core;
    try {
      core = within(settings.name, [&] { return settings.device->make_core(); });
    } catch (const InputError& error) {
      if (!follows || error.key() != settings.name + ".ring") throw;
      ring->set(before);
      return fmt::format("{} {}", error.key(), error.what());
    }
    const MultiplierTraits& traits = dynamic_cast<const Multiplier&>(*core).traits();
    if (std::ranges::count(traits.rings, pqvp_ring_by_name(kem.name)) == 0) {
      return fmt::format(
          "{} is built for the ring {}; leave {}.ring out, and it follows the scheme", who,
          traits.ring->name, settings.name);
    }
    places.longest_sum = traits.longest_sum;
  }
  places.kind = kind_of(*settings.type);
  places.device = settings.name;
  return std::nullopt;
}

std::vector<const DeviceSettings*> candidates(const std::string& wished,
                                              std::span<const DeviceSettings> devices) {
  std::vector<const DeviceSettings*> found;
  for (const DeviceSettings& settings : devices) {
    if (kind_of(*settings.type) == Kind::software) continue;
    if (wished.empty() || wished == settings.name) found.push_back(&settings);
  }
  if (found.empty() && !wished.empty()) {
    throw InputError("workload.device",
                     fmt::format("is {}, but needs a multiplier, the coprocessor or the Scloud+ "
                                 "core; for a Keccak engine alone, set workload.offload_products "
                                 "to false",
                                 wished));
  }
  return found;
}

void settle(std::span<const DeviceSettings* const> candidates, Places& places) {
  std::vector<std::string> reasons;
  for (const DeviceSettings* settings : candidates) {
    const auto reason = settle_on(*settings, places);
    if (!reason) return;
    reasons.push_back(*reason);
  }
  throw InputError("workload.scheme",
                   fmt::format("is {}, but {}; {}", places.kem->name, fmt::join(reasons, ", and "),
                               ways_out(*places.kem)));
}

}  // namespace

Places place(const Wishes& wishes, std::span<const DeviceSettings> devices) {
  const auto offered = candidates(wishes.device, devices);
  std::string scheme = wishes.scheme;
  if (scheme == any_scheme) scheme = offered.empty() ? "saber" : usual_scheme(*offered.front());
  Places places{.kem = pqvp_kem_by_name(scheme.c_str())};
  if (!wishes.offload) return places;

  if (wishes.offload_products && !offered.empty()) settle(offered, places);
  const auto engine = std::ranges::find(devices, keccak_type, [](auto& d) { return d.type->name; });
  const bool cpu_hashes =
      uses_sha3(*places.kem) && (places.kind == Kind::software || places.kind == Kind::multiplier);
  if (wishes.offload_hashing && cpu_hashes && engine != devices.end()) places.keccak = engine->name;

  const auto is_accelerator = [](auto& d) { return d.type->kind == DeviceKind::accelerator; };
  if (std::ranges::none_of(devices, is_accelerator)) {
    throw InputError("workload.offload",
                     fmt::format("is true, but the platform has no accelerator for {}; {}", scheme,
                                 ways_out(*places.kem)));
  }
  return places;
}

}  // namespace pqvp::kem
