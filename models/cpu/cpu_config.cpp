#include "models/cpu/cpu_config.hpp"

#include <fmt/format.h>

#include <array>

#include "models/interconnect/beats.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

struct TimingParameter {
  const char* name;
  std::uint32_t CpuConfig::* field;
  std::int64_t least;
  /// Of ibex-small and ibex-maxperf, from the Ibex reference guide. With the
  /// write-back stage of maxperf, only an instruction that needs a load's result waits for it.
  std::array<std::uint32_t, 2> of_cores;
  const char* help;
};
// clang-format off
constexpr auto timing_parameters = std::to_array<TimingParameter>({
    {"taken_branch", &CpuConfig::taken_branch, 0, {2, 1},
     "Lost after a taken branch, a trap or mret."},
    {"jump", &CpuConfig::jump, 0, {1, 1},
     "Lost after a jump or fence.i. With the generic timing, taken_branch by default."},
    {"load_store", &CpuConfig::load_store, 1, {2, 1},
     "Of a load or a store, before any wait for memory or the bus."},
    {"load_use", &CpuConfig::load_use, 0, {0, 1},
     "Lost when an instruction uses the load just before it."},
    {"rotate", &CpuConfig::rotate, 1, {2, 2}, "Of rol, ror and rori."},
    {"multiply", &CpuConfig::multiply, 1, {3, 1}, "Of mul."},
    {"multiply_high", &CpuConfig::multiply_high, 1, {4, 2},
     "Of mulh, mulhsu and mulhu. With the generic timing, multiply by default."},
    {"divide", &CpuConfig::divide, 1, {38, 38}, "Of a division, whatever its operands."}});
// clang-format on

void declare_cache(Parameters& p, const std::string& name, const char* of, CacheConfig& cache) {
  p.size(name, cache.size, {2 * CacheTags::longest_line, 16 << 20, true},
         fmt::format("Capacity of the {} cache.", of));
  p.size(name + "_line", cache.line, {widest_beat_bytes, CacheTags::longest_line, true},
         "Size of its lines.");
  p.integer(name + "_ways", cache.ways, {1, 64, true}, "", "Lines in each of its sets.");
}

void check_cache(const std::string& name, const CacheConfig& cache) {
  if (cache.ways * cache.line <= cache.size) return;
  throw InputError(name + "_ways",
                   fmt::format("is {}, but the {} has only {} lines; lower it, or raise {}",
                               cache.ways, name, cache.size / cache.line, name));
}

}  // namespace

void CpuConfig::declare(Parameters& p) {
  p.text("isa", "isa", isa_string,
         "Its extensions, of M, A, C, Zba, Zbb, Zbs and Zbkb. It always has Zicsr, Zifencei and "
         "Zicbom.");
  p.boolean("user_mode", user_mode,
            "Whether it has user mode. If not, mret stays in machine mode.");
  p.choice(
      "port", port, {"cached", "private", "shared"},
      "cached: misses contend on the bus. private: every memory is tightly coupled; the default "
      "if memory_wait is given. shared: every load and store contends.");
  declare_cache(p, "icache", "instruction", icache);
  declare_cache(p, "dcache", "data", dcache);
  p.choice("write_policy", write_policy, {"back", "through"},
           "back: a store allocates its line, which is written when it leaves. through: it goes to "
           "memory, and allocates none.");
  p.boolean("coherent", coherent,
            "Whether DMA sees the data cache. If not, firmware must clean and invalidate.");
  p.choice("misaligned", misaligned, {"handle", "trap"},
           "Whether a misaligned load or store in memory is carried out, or raises an exception.");
  p.choice("timing", timing, {"generic", "ibex-small", "ibex-maxperf"},
           "The core whose cycles are the defaults of taken_branch to divide. generic is a plain "
           "five-stage pipeline.");
  for (const TimingParameter& each : timing_parameters) {
    p.integer(each.name, this->*each.field, {each.least, 100}, "cycles", each.help);
  }
  p.integer("memory_wait", memory_wait, {0, 1000}, "cycles",
            "Added to each load and store on the private port, which ignores a memory's latency.");
}

void CpuConfig::apply_timing(const std::set<std::string>& given) {
  if (!given.contains("jump")) jump = taken_branch;
  if (!given.contains("multiply_high")) multiply_high = multiply;
  if (timing == Timing::generic) return;
  for (const TimingParameter& each : timing_parameters) {
    if (given.contains(each.name)) continue;
    this->*each.field = each.of_cores.at(static_cast<std::size_t>(timing) - 1);
  }
}

void CpuConfig::check() const {
  Isa::parse(isa_string);
  check_cache("icache", icache);
  check_cache("dcache", dcache);
}

}  // namespace pqvp
