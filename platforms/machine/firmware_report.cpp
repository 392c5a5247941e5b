#include "platforms/machine/firmware_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/cpu/cpu.hpp"
#include "models/cpu/elf/elf_image.hpp"
#include "models/crypto/hash/sha3.h"
#include "platforms/devices/cpu.hpp"

namespace pqvp {
namespace {

std::string sha3_256(std::span<const std::uint8_t> bytes) {
  std::array<std::uint8_t, 32> hash{};
  pqvp_hash(PQVP_SHA3_256, hash.data(), hash.size(), bytes.data(), bytes.size());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

std::vector<FirmwareReport::Function> by_function(const Profile& profile, const ElfImage& image) {
  std::map<const Symbol*, FirmwareReport::Function> functions;
  for (const auto& [pc, spent] : profile) {
    const Symbol* const symbol = image.function_at(pc);
    FirmwareReport::Function& function = functions[symbol];
    if (function.name.empty()) function.name = symbol != nullptr ? symbol->name : "(no symbol)";
    function.spent += spent;
  }
  std::vector<FirmwareReport::Function> sorted;
  sorted.reserve(functions.size());
  for (const auto& [symbol, function] : functions) sorted.push_back(function);
  std::ranges::sort(sorted, [](auto& a, auto& b) {
    return std::tie(b.spent.cycles, a.name, b.spent.instructions) <
           std::tie(a.spent.cycles, b.name, a.spent.instructions);
  });
  return sorted;
}

/// A list of the result, whose entries are numbered in their names.
template <typename Entry, typename Fields>
void add_list(Statistics& out, const std::string& name, const std::vector<Entry>& entries,
              Fields fields) {
  if (entries.empty()) out.push_back({name, std::vector<std::string>{}});
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (const Statistic& field : fields(entries[i])) {
      out.push_back({fmt::format("{}.{}.{}", name, i, field.name), field.value});
    }
  }
}

}  // namespace

FirmwareReport::FirmwareReport(const ElfImage& image, const Cpu& cpu)
    : elf_hash(sha3_256(image.bytes())),
      pc(cpu.pc()),
      symbol(image.describe(pc)),
      trap(cpu.traps().unfinished()),
      trap_symbol(trap ? image.describe(trap->pc) : ""),
      code_bytes(image.footprint().code),
      data_bytes(image.footprint().data),
      stack_bytes(cpu.stack_bytes()),
      has_caches(cpu.config().port == CpuConfig::Port::cached),
      profile(by_function(cpu.profile(), image)) {}

Statistics FirmwareReport::statistics() const {
  using Number = std::int64_t;
  Statistics out;
  if (exit) out = {{"exit_code", exit->code}, {"exit_by", exit->by}};
  if (exit && !exit->has_code) out.push_back({"exit_without_code", true});
  out.insert(out.end(), {{"pc", Number{pc}}, {"symbol", symbol}});
  if (trap) {
    out.insert(out.end(), {{"trap.cause", std::string(name_of(trap->cause))},
                           {"trap.mcause", Number{static_cast<std::uint32_t>(trap->cause)}},
                           {"trap.mtval", Number{trap->value}},
                           {"trap.pc", Number{trap->pc}},
                           {"trap.symbol", trap_symbol}});
  }
  out.insert(out.end(), {{"code_bytes", code_bytes},
                         {"data_bytes", data_bytes},
                         {"stack_bytes", stack_bytes},
                         {"misuses", misuses}});
  add_list(out, "misuse", findings, [](const Finding& f) {
    return Statistics{{"kind", f.kind},      {"time_ns", f.time_ns}, {"pc", Number{f.pc}},
                      {"symbol", f.symbol},  {"register", f.where},  {"times", f.times},
                      {"message", f.message}};
  });
  add_list(out, "profile", profile, [&](const Function& f) {
    Statistics fields{
        {"function", f.name}, {"cycles", f.spent.cycles}, {"instructions", f.spent.instructions}};
    if (has_caches) report_caches(fields, f.spent);
    return fields;
  });
  return out;
}

}  // namespace pqvp
