#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "platforms/workloads/schemes/offload.hpp"

namespace pqvp::schemes {

/// The stack that the firmware needs, in KiB, as GCC 12.2 builds it. A test holds each figure
/// against a run, and a run that needs more than its memory has fails.
struct StackNeed {
  std::string_view schemes;  ///< whose names begin so
  std::uint32_t in_software;
  std::uint32_t with_multiplier;
};

inline constexpr auto stack_needs = std::to_array<StackNeed>({
    {"lightsaber", 24, 22},     {"saber", 25, 22},          {"firesaber", 26, 22},
    {"kyber", 10, 10},          {"mlkem", 10, 10},          {"ntruhps2048509", 34, 32},
    {"ntruhps2048677", 38, 32}, {"ntruhps4096821", 41, 32}, {"ntruhrss701", 38, 32},
    {"sntrup653", 40, 29},      {"ntrulpr653", 39, 20},     {"sntrup761", 41, 29},
    {"ntrulpr761", 40, 20},     {"sntrup857", 44, 29},      {"ntrulpr857", 43, 20},
    {"sntrup953", 45, 29},      {"ntrulpr953", 44, 20},     {"sntrup1013", 47, 29},
    {"ntrulpr1013", 45, 20},    {"sntrup1277", 54, 29},     {"ntrulpr1277", 53, 20},
    {"brlwe256", 7, 4},         {"brlwe512", 26, 4},        {"scloud", 101, 101},
    {"mldsa44", 46, 46},        {"mldsa65", 69, 69},        {"mldsa87", 107, 107},
});

inline std::uint32_t stack_bytes(const Offload& offload) {
  // A pre-hash stays on the CPU.
  const std::uint32_t with_whole_core = signs(*offload.scheme->kind) ? 2 : 1;
  const auto* const need = std::ranges::find_if(stack_needs, [&](const StackNeed& each) {
    return std::string_view(offload.scheme->name).starts_with(each.schemes);
  });
  if (need == stack_needs.end()) throw std::logic_error("a scheme has no figure for its stack");
  if (offload.is_whole()) return with_whole_core << 10U;
  return (offload.multiplies() ? need->with_multiplier : need->in_software) << 10U;
}

}  // namespace pqvp::schemes
