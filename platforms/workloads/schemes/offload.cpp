#include "platforms/workloads/schemes/offload.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pqvp::schemes {
namespace {

pqvp_services services_of(const DeviceSettings& settings) {
  return within(settings.name, [&] { return settings.device->services(); });
}

/// The parameter that builds the device for one scheme or ring, if it can take this one.
std::optional<Parameter> chooser_of(const DeviceSettings& settings, const pqvp_scheme& scheme) {
  const pqvp_services offered = services_of(settings);
  Parameters parameters;
  settings.device->declare(parameters);
  for (const Parameter& each : parameters.list()) {
    const bool chooses = (each.name == "scheme" && offered.scheme.schemes != 0) ||
                         (each.name == "ring" && offered.product.rings != 0);
    if (chooses && std::ranges::count(each.choices, scheme.name) != 0) return each;
  }
  return std::nullopt;
}

/// Gives why the device cannot take the scheme, or else enters it in `offload`.
std::optional<std::string> settle_on(const DeviceSettings& settings, Offload& offload) {
  const pqvp_scheme& scheme = *offload.scheme;
  const auto chooser = chooser_of(settings, scheme);
  const bool follows = chooser && !settings.device->given.contains(chooser->name);
  const Value before = chooser ? chooser->get() : Value{};
  pqvp_services offered{};
  try {
    if (follows) chooser->set(std::string(scheme.name));
    offered = services_of(settings);
  } catch (const InputError& error) {
    if (!follows || error.key() != settings.name + "." + chooser->name) throw;
    chooser->set(before);
    return fmt::format("{} {}", error.key(), error.what());
  }
  if ((offered.scheme.schemes & pqvp_bit(scheme.id)) != 0) {
    offload.used.scheme = offered.scheme;
  } else if (scheme.ring != nullptr && (offered.product.rings & pqvp_bit(scheme.ring->id)) != 0) {
    offload.used.product = offered.product;
  } else {
    const std::string who = fmt::format("{} ({})", settings.name, settings.type->name);
    if (!chooser) return who + " cannot run it";
    return fmt::format("{0} is built for the {1} {2}; leave {3}.{1} out, and it follows the scheme",
                       who, chooser->name, std::get<std::string>(before), settings.name);
  }
  offload.device = settings.name;
  return std::nullopt;
}

std::string ways_out(const pqvp_scheme& scheme) {
  std::vector<std::string> names;
  for (const DeviceType& type : device_types()) {
    const auto device = type.make();
    const auto core = device->make_core();
    if (!core || !core->describe().assumptions.empty()) continue;
    if (Offload trial{&scheme}; !settle_on({type.name, &type, device.get()}, trial)) {
      names.push_back(type.name);
    }
  }
  const std::string fitting =
      names.empty() ? "no accelerator fits more than its hashing"
                    : fmt::format("the accelerators that fit it are: {}", fmt::join(names, ", "));
  return fitting +
         "; workload.offload=false runs it in software, and "
         "workload.offload_products=false all but its hashing";
}

std::vector<const DeviceSettings*> candidates(const std::string& wished,
                                              std::span<const DeviceSettings> devices) {
  std::vector<const DeviceSettings*> found;
  for (const DeviceSettings& settings : devices) {
    const pqvp_services offered = services_of(settings);
    if (offered.product.rings == 0 && offered.scheme.schemes == 0) continue;
    if (wished.empty() || wished == settings.name) found.push_back(&settings);
  }
  if (found.empty() && !wished.empty()) {
    throw InputError("workload.device",
                     fmt::format("is {}, but needs a multiplier or a core for a whole scheme; to "
                                 "offload only hashes, set workload.offload_products to false",
                                 wished));
  }
  return found;
}

const pqvp_scheme& usual_scheme(const pqvp_scheme_kind& kind,
                                std::span<const DeviceSettings* const> candidates) {
  const pqvp_services first = candidates.empty() ? pqvp_services{} : services_of(*candidates[0]);
  const auto found = std::ranges::find_if(all_schemes(), [&](const pqvp_scheme& each) {
    return each.kind == &kind && each.ring != nullptr && each.ring->id == first.product.usual_ring;
  });
  if (found != all_schemes().end()) return *found;
  const pqvp_scheme* const its = usual_scheme_of(first.scheme, kind);
  return its != nullptr ? *its : scheme_named(kind.usual);
}

/// Whether the device is for any scheme of the kind. No multiplier is for signatures.
bool serves(const DeviceSettings& settings, const pqvp_scheme_kind& kind) {
  const pqvp_services offered = services_of(settings);
  return usual_scheme_of(offered.scheme, kind) != nullptr ||
         (offered.product.rings != 0 && !signs(kind));
}

void settle(std::span<const DeviceSettings* const> candidates, bool is_named, Offload& offload) {
  std::vector<std::string> reasons;
  for (const DeviceSettings* settings : candidates) {
    const auto reason = settle_on(*settings, offload);
    if (!reason) return;
    reasons.push_back(*reason);
  }
  const auto is_for_kind = [&](auto* each) { return serves(*each, *offload.scheme->kind); };
  if (!is_named && std::ranges::none_of(candidates, is_for_kind)) return;
  throw InputError("workload.scheme",
                   fmt::format("is {}, but {}; {}", offload.scheme->name,
                               fmt::join(reasons, ", and "), ways_out(*offload.scheme)));
}

}  // namespace

const pqvp_scheme* usual_scheme_of(const pqvp_scheme_service& core, const pqvp_scheme_kind& kind) {
  const auto suits = [&](const pqvp_scheme& each) {
    return each.kind == &kind && (core.schemes & pqvp_bit(each.id)) != 0;
  };
  for (const pqvp_scheme* each :
       {&all_schemes().at(core.usual_scheme), &scheme_named(kind.usual)}) {
    if (suits(*each)) return each;
  }
  const auto found = std::ranges::find_if(all_schemes(), suits);
  return found != all_schemes().end() ? &*found : nullptr;
}

Offload choose_offload(const pqvp_scheme_kind& kind, const OffloadOptions& options,
                       std::span<const DeviceSettings> devices) {
  const auto offered = candidates(options.device, devices);
  const pqvp_scheme& scheme =
      options.scheme == any_scheme ? usual_scheme(kind, offered) : scheme_named(options.scheme);
  Offload offload{&scheme};
  if (!options.offload) return offload;

  if (options.offload_products && !offered.empty())
    settle(offered, !options.device.empty(), offload);
  const auto hasher = std::ranges::find_if(devices, [](const DeviceSettings& each) {
    return services_of(each).hash.functions == PQVP_ALL_HASH_FUNCTIONS;
  });
  const bool cpu_hashes = scheme.uses_sha3 && (!offload.is_whole() || options.prehashes);
  if (options.offload_hashing && cpu_hashes && hasher != devices.end()) {
    offload.hasher = hasher->name;
    offload.hasher_takes_parts = services_of(*hasher).hash.takes_parts;
  }
  if (std::ranges::none_of(devices, [](auto& each) {
        return each.type->design != nullptr || offers_any(services_of(each));
      })) {
    throw InputError("workload.offload",
                     fmt::format("is true, but the platform has no accelerator for {}; {}",
                                 scheme.name, ways_out(scheme)));
  }
  return offload;
}

}  // namespace pqvp::schemes
