#include "platforms/workloads/soc/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "models/accelerators/multiplier.hpp"
#include "models/crypto/schoolbook.h"
#include "models/kernel/input_error.hpp"
#include "platforms/firmware/drivers/pqvp_keccak.h"
#include "platforms/firmware/drivers/pqvp_multiplier.h"
#include "platforms/firmware/drivers/pqvp_scloud.h"
#include "platforms/workloads/kem/native.hpp"
#include "platforms/workloads/operands.hpp"
#include "platforms/workloads/plain_sponge.hpp"
#include "pqvp_saber_programs.h"

namespace pqvp::soc {
namespace {

using kem::Bytes;
using kem::Operation;

/// Aligned so that it crosses no more 4 KiB boundaries than it must.
std::uint32_t take(Window& arena, std::uint32_t bytes) {
  const std::uint64_t alignment = std::clamp<std::uint64_t>(std::bit_ceil(bytes), 16, 4096);
  const std::uint64_t base = (arena.base + alignment - 1) / alignment * alignment;
  const std::uint64_t end = arena.base + arena.size;
  if (base + bytes > end) {
    throw InputError("",
                     "the accelerators' buffers need more than the 1 MiB that the soc workload "
                     "has; use fewer, or a smaller workload.hash_bytes");
  }
  arena = {arena.name, base + bytes, end - base - bytes};
  return static_cast<std::uint32_t>(base);
}

Bytes random_bytes(Random& random, std::size_t count) {
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.between(0, 255));
  return bytes;
}

Demand products(const Multiplier& core, Window& arena) {
  const pqvp_ring* const ring = core.traits().ring;
  const pqvp_accelerator handle{.design = core.describe().design};
  const std::uint32_t bytes = pqvp_large_bytes(ring);
  const pqvp_operands at{take(arena, pqvp_small_bytes(ring)), take(arena, bytes),
                         take(arena, bytes), take(arena, bytes)};
  const auto draw = [=, traits = core.traits()](Random& random) {
    const auto laid_out = [&](const std::vector<std::uint16_t>& large, bool top_first) {
      Bytes stored(bytes);
      pqvp_store_large(ring, stored.data(), large.data(), top_first);
      return stored;
    };
    const Operands operands = random_operands(*ring, random);
    Bytes small(pqvp_small_bytes(ring));
    pqvp_store_small(ring, small.data(), operands.small.data());
    Request request{{{"small", at.small, small},
                     {"large", at.large, laid_out(operands.large, traits.large_top_first)}}};
    std::vector<std::uint16_t> sum(ring->n);
    if (traits.takes_addend) {
      sum = random_operands(*ring, random).large;
      request.inputs.push_back({"addend", at.addend, laid_out(sum, traits.large_top_first)});
    }
    pqvp_ring_schoolbook(ring, sum.data(), operands.small.data(), operands.large.data(), true);
    request.outputs = {{"product", at.product, laid_out(sum, traits.product_top_first)}};
    return request;
  };
  return {ring->name + std::string(" product"), {pqvp_multiply_job(&handle, ring, at, 0)}, 0, draw};
}

Demand hashes(std::uint32_t bytes, Window& arena) {
  const pqvp_buffer in{take(arena, bytes), bytes};
  const pqvp_buffer out{take(arena, 32), 32};
  const auto draw = [=](Random& random) {
    const Bytes message = random_bytes(random, bytes);
    return Request{{{"message", in.address, message}},
                   {{"digest", out.address, PlainSponge(PQVP_SHA3_256, message).take(out.bytes)}}};
  };
  return {"SHA3-256 of " + std::to_string(bytes) + " bytes",
          {pqvp_hash_job(PQVP_SHA3_256, out, in)},
          0,
          draw};
}

/// Where a KEM's operands lie. Those of a result may share bytes.
using KemAddresses = pqvp_kem_buffers;

/// Requests for an operation. Encapsulations and decapsulations all use one key pair.
class KemRequests {
 public:
  KemRequests(const pqvp_kem& kem, Operation operation, KemAddresses at)
      : native_(kem, /*firmware_offloads=*/true), operation_(operation), at_(at) {}

  Request operator()(Random& random) {
    auto randomness = kem::Randomness::seeded(random_bytes(random, kem::Randomness::seed_bytes));
    const auto run = [&](Operation operation) {
      return native_.run(operation, known_, randomness);
    };
    if (operation_ != PQVP_KEM_KEYGEN && known_.pk.empty()) run(PQVP_KEM_KEYGEN);
    if (operation_ == PQVP_KEM_DECAPS) run(PQVP_KEM_ENCAPS);
    const kem::Request made = run(operation_);
    Request request{placed(made.inputs), placed(made.outputs)};
    if (!made.random.empty()) request.inputs.push_back({"random", at_.random, made.random});
    return request;
  }

 private:
  [[nodiscard]] std::vector<Datum> placed(const kem::Values& values) const {
    std::vector<Datum> data;
    for (const kem::Field& field : kem::fields) {
      const Bytes& bytes = values.*field.value;
      if (!bytes.empty()) data.push_back({field.name, at_.*field.address, bytes});
    }
    return data;
  }

  kem::NativeScheme native_;
  Operation operation_;
  KemAddresses at_;
  kem::Values known_;
};

KemAddresses place(const pqvp_kem& kem, Window& arena) {
  constexpr std::uint32_t most_random_bytes = 96;
  return {take(arena, most_random_bytes), take(arena, kem.pk_bytes), take(arena, kem.sk_bytes),
          take(arena, kem.ss_bytes + kem.ct_bytes), take(arena, kem.ss_bytes)};
}

std::string name_of(const pqvp_kem& kem, Operation operation) {
  return std::string(kem.name).append(" ").append(kem::operation_names.at(operation));
}

Demand on_coprocessor(const pqvp_kem& kem, Operation operation, Window& arena) {
  const auto& program = *pqvp_saber_program(kem.name, static_cast<pqvp_saber_operation>(operation));
  Datum words{"program", take(arena, program.bytes), Bytes(program.bytes)};
  std::memcpy(words.bytes.data(), program.words, program.bytes);
  const KemAddresses at = place(kem, arena);
  const pqvp_coprocessor_addresses addresses{words.address, at.random, at.pk, at.sk, at.ct, at.ss};
  std::vector<pqvp_job> jobs(PQVP_COPROCESSOR_JOBS);
  jobs.resize(pqvp_coprocessor_jobs(jobs.data(), &program, &addresses));
  const auto draw = [words, requests = KemRequests(kem, operation, at)](Random& random) mutable {
    Request request = requests(random);
    request.inputs.push_back(words);
    return request;
  };
  return {name_of(kem, operation), jobs, 1, draw};
}

Demand on_scloud(const pqvp_kem& kem, Operation operation, Window& arena) {
  const pqvp_scloud_level* const level = &pqvp_scloud_levels[&kem - pqvp_scloud_kems];
  KemAddresses at = place(kem, arena);
  pqvp_job job = pqvp_scloud_job(level, PQVP_SCLOUD_DECAPS, {at.sk, at.ct, 0, at.ss});
  if (operation == PQVP_KEM_KEYGEN) {
    at.pk = at.sk + level->pke_sk_bytes;
    job = pqvp_scloud_job(level, PQVP_SCLOUD_KEYGEN, {.seed = at.random, .result = at.sk});
  } else if (operation == PQVP_KEM_ENCAPS) {
    at.ss = std::exchange(at.ct, at.ct + kem.ss_bytes);
    job = pqvp_scloud_job(level, PQVP_SCLOUD_ENCAPS, {at.pk, 0, at.random, at.ss});
  }
  return {name_of(kem, operation), {job}, 0, KemRequests(kem, operation, at)};
}

}  // namespace

void DemandConfig::declare(Parameters& p) {
  p.choice("operation", operation,
           {kem::operation_names.begin(), kem::operation_names.begin() + PQVP_KEM_PKE_KEYGEN},
           "What the cores for whole KEMs are asked to do.");
  p.choice("saber", saber, {"lightsaber", "saber", "firesaber"}, "The coprocessor's scheme.");
  p.choice("scloud", scloud, {"scloud128", "scloud192", "scloud256"}, "The Scloud+ core's scheme.");
  p.size("hash_bytes", hash_bytes, {1, 1 << 18}, "Of each message that a Keccak engine hashes.");
}

void DemandConfig::warn(std::vector<std::string>& warnings, const Platform& platform) const {
  const auto has = [&](unsigned design) {
    return std::ranges::any_of(platform.accelerators(), [&](const auto& placed) {
      return placed->module->core().design == design;
    });
  };
  const auto check = [&](bool in_vain, const char* name, const char* type) {
    if (!in_vain) return;
    warnings.push_back(fmt::format(
        "workload.{} has no effect without a device of type {}; add one, or drop it", name, type));
  };
  const DemandConfig usual;
  check(operation != usual.operation && !has(PQVP_COPROCESSOR) && !has(PQVP_SCLOUD), "operation",
        "copma-coprocessor or scloud");
  check(saber != usual.saber && !has(PQVP_COPROCESSOR), "saber", "copma-coprocessor");
  check(scloud != usual.scloud && !has(PQVP_SCLOUD), "scloud", "scloud");
  check(hash_bytes != usual.hash_bytes && !has(PQVP_KECCAK), "hash_bytes", "keccak");
}

Demand demand_on(const PlacedAccelerator& placed, const DemandConfig& config, Window& arena) {
  if (const auto* multiplier = dynamic_cast<const Multiplier*>(&placed.core)) {
    return products(*multiplier, arena);
  }
  switch (placed.module->core().design) {
    case PQVP_KECCAK:
      return hashes(config.hash_bytes, arena);
    case PQVP_COPROCESSOR:
      return on_coprocessor(*pqvp_kem_by_name(config.saber.c_str()), config.operation, arena);
    case PQVP_SCLOUD:
      return on_scloud(*pqvp_kem_by_name(config.scloud.c_str()), config.operation, arena);
    default:
      throw InputError(placed.name + ".type", "is one that the soc workload has no work for");
  }
}

}  // namespace pqvp::soc
