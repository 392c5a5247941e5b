#include "platforms/workloads/soc/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/kernel/input_error.hpp"
#include "platforms/firmware/drivers/pqvp_block.h"
#include "platforms/firmware/drivers/pqvp_keccak.h"
#include "platforms/firmware/drivers/pqvp_multiplier.h"
#include "platforms/workloads/fourier_product.hpp"
#include "platforms/workloads/plain_sponge.hpp"
#include "platforms/workloads/schemes/driver_jobs.hpp"
#include "platforms/workloads/schemes/jobs.hpp"
#include "platforms/workloads/schemes/offload.hpp"

namespace pqvp::soc {
namespace {

using schemes::Bytes;
using schemes::Operation;
using schemes::random_bytes;

/// Aligned so that it crosses no more 4 KiB boundaries than it must.
std::uint32_t take(ShippedFirmware& firmware, std::uint32_t bytes) {
  return firmware.take_buffer(bytes, std::clamp<std::uint64_t>(std::bit_ceil(bytes), 16, 4096));
}

Demand products(const pqvp_product_service& offer, bool by_driver, ShippedFirmware& firmware) {
  const pqvp_ring* const ring = pqvp_ring_by_id(offer.usual_ring);
  const pqvp_ring layout = as_laid_out(*ring, by_driver);
  const std::uint32_t bytes = pqvp_large_bytes(&layout);
  const pqvp_operands at{take(firmware, pqvp_small_bytes(&layout)), take(firmware, bytes),
                         take(firmware, bytes), take(firmware, bytes)};
  const auto draw = [=](Random& random) {
    const auto laid_out = [&](const std::vector<std::uint16_t>& large, bool top_first) {
      Bytes stored(bytes);
      pqvp_store_large(&layout, stored.data(), large.data(), top_first);
      return stored;
    };
    const Operands operands = random_operands(*ring, random);
    Bytes small(pqvp_small_bytes(&layout));
    pqvp_store_small(&layout, small.data(), operands.small.data());
    Request request{{{"small", at.small, small},
                     {"large", at.large, laid_out(operands.large, offer.large_top_first)}}};
    std::vector<std::uint16_t> sum(ring->n);
    if (offer.takes_addend) {
      sum = random_operands(*ring, random).large;
      request.inputs.push_back({"addend", at.addend, laid_out(sum, offer.large_top_first)});
    }
    add_fourier_product(sum, operands);
    request.outputs = {{"product", at.product, laid_out(sum, offer.product_top_first)}};
    return request;
  };
  return {
      ring->name + std::string(" product"),
      {pqvp_product_job(&offer, ring, at, 0)},
      0,
      draw,
      {.function = PQVP_SOC_MULTIPLY, .id = ring->id, .at = {{at.product, at.small, at.large}}}};
}

Demand hashes(std::uint32_t bytes, ShippedFirmware& firmware) {
  const pqvp_buffer in{take(firmware, bytes), bytes};
  const pqvp_buffer out{take(firmware, 32), 32};
  const auto draw = [=](Random& random) {
    const Bytes message = random_bytes(random, bytes);
    return Request{{{"message", in.address, message}},
                   {{"digest", out.address, PlainSponge(PQVP_SHA3_256, message).take(out.bytes)}}};
  };
  return {"SHA3-256 of " + std::to_string(bytes) + " bytes",
          {pqvp_hash_job(PQVP_SHA3_256, out, in)},
          0,
          draw,
          {.function = PQVP_SOC_HASH,
           .id = PQVP_SHA3_256,
           .at = {{out.address, in.address}, {out.bytes, in.bytes}}}};
}

/// Requests for an operation. All but key generation use one key pair.
class SchemeRequests {
 public:
  SchemeRequests(const pqvp_scheme& scheme, Operation operation, std::uint32_t message_bytes)
      : native_(scheme, /*firmware_offloads=*/true),
        operation_(operation),
        message_bytes_(message_bytes) {}

  schemes::Request next(Random& random) {
    auto randomness =
        schemes::Randomness::seeded(random_bytes(random, schemes::Randomness::seed_bytes));
    if (schemes::signs(*native_.scheme().kind))
      known_[PQVP_MESSAGE] = random_bytes(random, message_bytes_);
    const schemes::Framing pure;
    for (Operation earlier = has_keys_ ? 1 : 0; earlier < operation_; ++earlier) {
      pure.run(native_, earlier, known_, randomness);
    }
    has_keys_ = true;
    return pure.run(native_, operation_, known_, randomness).back();
  }

 private:
  schemes::NativeScheme native_;
  Operation operation_;
  std::uint32_t message_bytes_;
  FieldValues known_;
  bool has_keys_ = false;
};

void add_fields(std::vector<Datum>& data, const pqvp_scheme& scheme, const FieldValues& values,
                const pqvp_field_buffers& at) {
  for (const unsigned field : fields_in(~0U)) {
    if (!values[field].empty())
      data.push_back({scheme.kind->fields[field], at.address[field], values[field]});
  }
}

std::optional<Operation> operation_named(const pqvp_scheme_kind& kind, const std::string& name) {
  const auto usual = schemes::usual_operations(kind);
  const auto found = std::ranges::find(usual, name);
  return found != usual.end() ? std::optional<Operation>(found - usual.begin()) : std::nullopt;
}

Demand operations(const pqvp_scheme_service& offer, const pqvp_scheme& scheme,
                  const DemandConfig& config, bool by_driver, ShippedFirmware& firmware) {
  constexpr std::uint32_t least_random_bytes = 96;
  static_assert(+PQVP_ENCAPS == +PQVP_SIGN);
  const Operation operation = operation_named(*scheme.kind, config.operation).value_or(PQVP_ENCAPS);
  SchemeRequests requests(scheme, operation, config.message_bytes);
  std::vector<Datum> constants;
  schemes::DriverJobs driver(offer, scheme, operation, [&](std::span<const std::uint8_t> bytes) {
    constants.push_back({"program", take(firmware, bytes.size()), {bytes.begin(), bytes.end()}});
    return constants.back().address;
  });
  const auto setup_jobs = static_cast<std::uint32_t>(driver.jobs.size());

  pqvp_field_buffers at{};
  std::ranges::copy(scheme.bytes, at.bytes);
  Random fixed(0, "soc");
  const schemes::Request sample = SchemeRequests(requests).next(fixed);
  for (const unsigned field : fields_in(~0U)) {
    if (at.bytes[field] == 0) at.bytes[field] = sample.inputs[field].size();
  }
  at.address[PQVP_RANDOM] = take(firmware, std::max(at.bytes[PQVP_RANDOM], least_random_bytes));
  const auto fields = schemes::named_fields(*scheme.kind);
  for (const unsigned field : fields) {
    at.address[field] =
        take(firmware, at.bytes[field] + (field + 1 == fields.back() ? at.bytes[field + 1] : 0));
  }
  const pqvp_field_buffers inputs_at = at;
  if (!by_driver) driver.operate(at);

  const auto draw = [=, &scheme](Random& random) mutable {
    // The jobs are the same for every request, so one that draws more than they read is dropped.
    schemes::Request made = requests.next(random);
    while (made.inputs[PQVP_RANDOM].size() > at.bytes[PQVP_RANDOM]) made = requests.next(random);
    Request request{.inputs = constants, .rounds = made.rounds};
    add_fields(request.inputs, scheme, made.inputs, inputs_at);
    add_fields(request.outputs, scheme, made.outputs, at);
    return request;
  };
  std::string what = fmt::format("{} {}", scheme.name, scheme.kind->operations[operation].name);
  if (schemes::signs(*scheme.kind) && operation != PQVP_KEYGEN) {
    what += fmt::format(" of {} bytes", config.message_bytes);
  }
  return {what,
          driver.jobs,
          setup_jobs,
          draw,
          {.function = PQVP_SOC_OPERATE, .id = scheme.id, .operation = operation, .at = at},
          &scheme};
}

bool runs(const pqvp_services& offered, const std::string& scheme) {
  return (offered.scheme.schemes & pqvp_bit(scheme_named(scheme).id)) != 0;
}

/// Of a core that offers the service `scheme`.
const pqvp_scheme& scheme_for(const pqvp_services& offered, const DemandConfig& config) {
  if (config.scheme != schemes::any_scheme && runs(offered, config.scheme))
    return scheme_named(config.scheme);
  const pqvp_scheme* scheme = &all_schemes().at(offered.scheme.usual_scheme);
  for (const std::string& name : {config.scloud, config.saber}) {
    if (runs(offered, name)) scheme = &scheme_named(name);
  }
  if (config.operation == DemandConfig{}.operation ||
      operation_named(*scheme->kind, config.operation))
    return *scheme;
  const pqvp_scheme* const other = schemes::usual_scheme_of(
      offered.scheme, schemes::signs(*scheme->kind) ? pqvp_kems : pqvp_signatures);
  return other != nullptr ? *other : *scheme;
}

Demand usual_demand(const PlacedBlock& placed, const DemandConfig& config,
                    ShippedFirmware& firmware) {
  const pqvp_services& offered = placed.services;
  const bool by_driver = placed.driver != nullptr;
  if (offered.scheme.schemes != 0) {
    return operations(offered.scheme, scheme_for(offered, config), config, by_driver, firmware);
  }
  if (offered.product.rings != 0) return products(offered.product, by_driver, firmware);
  if ((offered.hash.functions & pqvp_bit(PQVP_SHA3_256)) != 0)
    return hashes(config.hash_bytes, firmware);
  throw InputError(
      placed.name + ".type",
      "offers no products, scheme or SHA3-256, so the soc workload has no work for it");
}

}  // namespace

void DemandConfig::declare(Parameters& p) {
  std::vector<std::string> names{schemes::any_scheme};
  for (const pqvp_scheme& each : all_schemes()) names.emplace_back(each.name);
  p.choice("operation", operation, {"auto", "keygen", "encaps", "decaps", "sign", "verify"},
           "What the cores for whole schemes are asked to do. auto, and one that cannot, is encaps "
           "or sign.");
  p.choice("scheme", scheme, names,
           "For any core that runs it; auto is a core's usual one that has the operation.");
  p.choice("saber", saber, {"lightsaber", "saber", "firesaber"},
           "For a core that runs it, and not the scheme above.");
  p.choice("scloud", scloud, {"scloud128", "scloud192", "scloud256"}, "The same.");
  p.size("hash_bytes", hash_bytes, {1, 1 << 18}, "Of each message that is hashed.");
  p.size("message_bytes", message_bytes, {0, 1 << 18}, "Of each that is signed or verified.");
}

void DemandConfig::check() const {
  if (scheme == schemes::any_scheme || operation == DemandConfig{}.operation) return;
  const pqvp_scheme_kind& kind = *scheme_named(scheme).kind;
  if (operation_named(kind, operation)) return;
  throw InputError("operation",
                   fmt::format("is {}, which {} lacks; use one of {}", operation, scheme,
                               fmt::join(schemes::usual_operations(kind), ", ")));
}

void DemandConfig::warn(std::vector<std::string>& warnings, const Platform& platform) const {
  const auto check = [&](bool is_set, const char* name, const auto& is_for) {
    const auto takes_it = [&](const auto& placed) { return is_for(placed->services); };
    if (!is_set || std::ranges::any_of(platform.blocks(), takes_it)) return;
    warnings.push_back(fmt::format(
        "workload.{} has no effect without a device that uses it; add one, or drop it", name));
  };
  const DemandConfig usual;
  const auto asked = [&](const pqvp_services& its) {
    return its.scheme.schemes != 0 ? &scheme_for(its, *this) : nullptr;
  };
  const auto asked_for = [&](const std::string& name) {
    return [&](auto& its) { return asked(its) != nullptr && asked(its)->name == name; };
  };
  check(operation != usual.operation && operation != "encaps", "operation", [&](auto& its) {
    return asked(its) != nullptr && operation_named(*asked(its)->kind, operation).has_value();
  });
  check(scheme != usual.scheme, "scheme", asked_for(scheme));
  check(saber != usual.saber, "saber", asked_for(saber));
  check(scloud != usual.scloud, "scloud", asked_for(scloud));
  check(message_bytes != usual.message_bytes, "message_bytes", [&](auto& its) {
    return asked(its) != nullptr && schemes::signs(*asked(its)->kind) && operation != "keygen";
  });
  check(hash_bytes != usual.hash_bytes, "hash_bytes",
        [](auto& its) { return its.hash.functions != 0; });
}

Demand demand_on(std::span<const PlacedBlock* const> pool, const DemandConfig& config,
                 ShippedFirmware& firmware) {
  const PlacedBlock& placed = *pool.front();
  const std::uint32_t first = firmware.take_buffer(0, 1);
  Demand demand = usual_demand(placed, config, firmware);
  if (placed.driver != nullptr) {
    demand.jobs.clear();
    demand.call.stack = take(firmware, PQVP_SOC_STACK_BYTES);
    demand.call.scratch = take(firmware, PQVP_SCRATCH_BYTES);
  } else {
    // Enough to keep the queue full while the oldest request is on its last job.
    const auto jobs = static_cast<std::uint32_t>(demand.jobs.size()) - demand.setup_jobs;
    demand.slots = 1 + ceil_div(placed.queue - 1, jobs);
  }
  const std::uint32_t bytes = firmware.take_buffer(0, 1) - first;
  const std::uint32_t alignment = std::min(std::bit_ceil(bytes), 4096U);
  demand.stride = ceil_div(bytes, alignment) * alignment;
  firmware.take_buffer(((pool.size() * demand.slots) - 1) * demand.stride, 1);
  return demand;
}

}  // namespace pqvp::soc
