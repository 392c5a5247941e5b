// A fault in the C that a core's model runs makes a run fail. The faults apply to every caller on
// the host, so a check that ran the same C would miss them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "models/crypto/scloud/packing.h"
#include "models/crypto/scloud/scheme.h"
#include "platforms/sim/simulation.hpp"

namespace {

std::string_view fault;
std::size_t wrong_coefficient = 3;
unsigned wrong_bit = 6;

pqvp_scloud_kernels with_faulty_product(pqvp_scloud_kernels kernels) {
  kernels.multiply_right = [](auto* sums, const auto* strip, const auto* secret) {
    pqvp_scloud_kernels_portable.multiply_right(sums, strip, secret);
    ++sums->cells[9];
  };
  return kernels;
}

pqvp_scloud_profile with_faulty_sampler(pqvp_scloud_profile profile) {
  profile.secret = [](const auto* scheme, auto* secret, auto tag, const auto* seed) {
    pqvp_scloud_hardware.secret(scheme, secret, tag, seed);
    std::swap(secret->vectors[0], secret->vectors[1]);
  };
  return profile;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {
decltype(pqvp_scloud_scheme_of) __real_pqvp_scloud_scheme_of;
decltype(pqvp_scloud_encode) __real_pqvp_scloud_encode;
decltype(pqvp_scloud_pack_secret) __real_pqvp_scloud_pack_secret;
decltype(pqvp_hash) __real_pqvp_hash;
decltype(pqvp_ring_multiply) __real_pqvp_ring_multiply;

pqvp_scloud_scheme __wrap_pqvp_scloud_scheme_of(const pqvp_scloud_level* level,
                                                const pqvp_scloud_profile* profile,
                                                const pqvp_hash_backend* hash,
                                                pqvp_scloud_steps* steps) {
  static const auto kernels = with_faulty_product(pqvp_scloud_kernels_portable);
  static const auto sampler = with_faulty_sampler(pqvp_scloud_hardware);
  pqvp_scloud_scheme scheme = __real_pqvp_scloud_scheme_of(level, profile, hash, steps);
  if (fault == "kernel") scheme.kernels = &kernels;
  if (fault == "sampler") scheme.profile = &sampler;
  return scheme;
}

void __wrap_pqvp_scloud_encode(const pqvp_scloud_level* level, std::uint16_t* matrix,
                               const std::uint8_t* message) {
  __real_pqvp_scloud_encode(level, matrix, message);
  if (fault == "codec") matrix[5] ^= 64U;  // which the decoder corrects
}

void __wrap_pqvp_scloud_pack_secret(std::uint8_t* pke_sk, const pqvp_scloud_secret* secret) {
  __real_pqvp_scloud_pack_secret(pke_sk, secret);
  if (fault == "packing") pke_sk[7] ^= 2U;
}

void __wrap_pqvp_hash(pqvp_hash_function function, std::uint8_t* out, std::size_t out_bytes,
                      const std::uint8_t* in, std::size_t in_bytes) {
  __real_pqvp_hash(function, out, out_bytes, in, in_bytes);
  if (fault == "hash") out[0] ^= 1U;
}

void __wrap_pqvp_ring_multiply(const pqvp_ring* ring, std::uint16_t* sum, const std::int8_t* small,
                               const std::uint16_t* large, bool accumulate) {
  __real_pqvp_ring_multiply(ring, sum, small, large, accumulate);
  if (fault == "product") sum[wrong_coefficient] ^= 1U << wrong_bit;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace pqvp {
namespace {

/// The type of a core, a workload and a fault.
using Case = std::tuple<std::string, std::string, std::string>;

class SharedCode : public testing::TestWithParam<Case> {};

TEST_P(SharedCode, OnlyAFaultMakesAWrongResult) {
  const auto& [type, workload, injected] = GetParam();
  fault = injected;
  std::istringstream json(fmt::format(
      R"({{"clocks": {{"sys": 250000000}},
           "devices": {{"cpu": {{"type": "cpu"}}, "ram": {{"type": "memory", "size": 4194304}},
                        "acc": {{"type": "{}"}}}},
           "workload": {{"name": "{}", "jobs": 1, {}}}}})",
      type, workload,
      workload == "kem"  ? R"("baseline": false)"
      : fault == "codec" ? R"("operation": "encaps")"
                         : R"("operation": "keygen")"));
  Configuration configuration(json);
  const auto failure = simulate(configuration, {}).failure;
  EXPECT_EQ(failure ? status_name(failure->failure) : "ok",
            fault == "none" ? "ok" : "wrong_result");
}

/// Runs a process's one simulation, and ends it with 0 if the run names the wrong coefficient.
[[noreturn]] void look_for_the_wrong_coefficient() {
  std::istringstream json(R"({"clocks": {"sys": 250000000},
      "devices": {"ram": {"type": "memory"}, "acc": {"type": "copma", "fidelity": "lt"}},
      "workload": {"name": "polymul", "jobs": 1}})");
  Configuration configuration(json);
  const auto failure = simulate(configuration, {}).failure;
  const auto named = fmt::format("job 0: coefficient {} is", wrong_coefficient);
  std::_Exit(failure && failure->message.find(named) != std::string::npos ? 0 : 1);
}

TEST(PolymulDeathTest, FindsOneWrongBitInAnyCoefficient) {
  fault = "product";
  for (wrong_coefficient = 0; wrong_coefficient < 256; ++wrong_coefficient) {
    wrong_bit = wrong_coefficient % 13;
    EXPECT_EXIT(look_for_the_wrong_coefficient(), testing::ExitedWithCode(0), "");
  }
}

using testing::Combine;
using testing::Values;

INSTANTIATE_TEST_SUITE_P(Scloud, SharedCode,
                         Combine(Values("scloud"), Values("kem", "soc"),
                                 Values("none", "kernel", "sampler", "codec", "packing", "hash")));
INSTANTIATE_TEST_SUITE_P(Saber, SharedCode,
                         Combine(Values("copma-coprocessor"), Values("kem", "soc"),
                                 Values("none", "product", "hash")));

}  // namespace
}  // namespace pqvp
