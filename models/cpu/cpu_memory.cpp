// The accesses to memory and devices that miss the fast path, and the time that they take.

#include <algorithm>
#include <bit>

#include "models/cpu/cpu.hpp"

namespace pqvp {
namespace {

using enum Opcode;
using WordBytes = std::array<std::uint8_t, 4>;

std::uint32_t extended(Opcode opcode, std::uint32_t value) {
  const std::uint32_t sign = opcode == lb ? 0x80 : opcode == lh ? 0x8000 : 0;
  return (value ^ sign) - sign;
}

/// Those of its bytes that lie in the word in which it begins.
std::uint32_t first_part(const CpuAccess& access) {
  return std::min(access.bytes, 4 - (access.address % 4));
}

}  // namespace

bool Cpu::open(std::uint32_t address, bool store) {
  if (config_.port == CpuConfig::Port::shared) return false;
  FastMemory& fast = store ? hart_.stores : hart_.loads;
  const Pmp::Right right = store ? Pmp::Right::write : Pmp::Right::read;
  const bool aimed = (address - fast.base) / 4 < fast.words ||
                     memory_.aim_at(fast, address, csrs_.allowed(right, address));
  return aimed && (!dcache_ || dcache_->open(address, store));
}

void Cpu::load_or_store(const Site& site) {
  const Instruction& in = site.instruction;
  const std::uint32_t bytes = in.bytes_moved();
  CpuAccess access{site.pc, hart_.x[in.rs1] + in.immediate, bytes, in.stores(),
                   hart_.x[in.rs2] & (UINT32_MAX >> (32 - (8 * bytes)))};
  if (hits_watchpoint(access)) return;
  interpreter_.charge(site.pc, {.icache = {site.lines}});

  const Cause fault = access.write ? Cause::store_fault : Cause::load_fault;
  const bool aligned = access.address % bytes == 0;
  if (!aligned && config_.misaligned == CpuConfig::Misaligned::trap) {
    return trap(access.write ? Cause::misaligned_store : Cause::misaligned_load, access.address);
  }
  const std::uint32_t first = first_part(access);
  const Pmp::Right right = access.write ? Pmp::Right::write : Pmp::Right::read;
  if (pmp_traps(right, access.address, fault)) return;
  if (first != bytes && pmp_traps(right, access.address + first, fault)) return;
  access.to_memory = memory_.holds(access.address, first);
  if (!aligned && !access.to_memory) return trap(fault, access.address);
  if (first != bytes && !memory_.holds(access.address + first, bytes - first)) {
    return trap(fault, access.address + first);
  }

  const bool observed = announce(access);
  const bool ok = transfer(access);
  if (observed) environment_->after(access, ok);
  if (!ok) return trap(fault, access.address);
  if (access.write && memory_.has_fetched(access.address, bytes)) interpreter_.flush();
  Site done = site;
  if (!access.to_memory && config_.port == CpuConfig::Port::private_ram) {
    done.cycles -= config_.memory_wait;
  }
  retire(done, extended(in.opcode, access.value));
}

bool Cpu::announce(const CpuAccess& access) {
  const auto hit = [&](const Watchpoint& range) { return access.hits(range); };
  if (access.to_memory && std::ranges::none_of(observed_, hit)) return false;
  synchronise();
  environment_->before(access);
  return true;
}

bool Cpu::transfer(CpuAccess& access) {
  const bool by_bus = !access.to_memory || config_.port == CpuConfig::Port::shared;
  const auto command = access.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  auto data = std::bit_cast<WordBytes>(access.value);
  const auto move = [&](std::uint32_t offset, std::uint32_t bytes) {
    const std::uint32_t address = access.address + offset;
    const std::span part = std::span(data).subspan(offset, bytes);
    if (by_bus) return over_bus(command, address, part);
    if (dcache_) through_dcache(address, bytes, access.write);
    return memory_.access(command, address, part);
  };
  const std::uint32_t first = first_part(access);
  bool ok = move(0, first);
  if (ok && first != access.bytes) {
    spend(config_.memory_cycles());
    if (dcache_) synchronise();
    ok = move(first, access.bytes - first);
  }
  access.value = std::bit_cast<std::uint32_t>(data);
  return ok;
}

/// It leaves the CPU in the cycle of the response, which is the instruction's own.
bool Cpu::over_bus(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data) {
  synchronise();
  const auto [ok, answered] = bus_.access(command, address, data, Cycles{hart_.cycle});
  stall_until(answered);
  return ok;
}

std::optional<std::uint32_t> Cpu::access_register(std::uint32_t address,
                                                  std::optional<std::uint32_t> value) {
  auto data = std::bit_cast<WordBytes>(value.value_or(0));
  const bool ok = over_bus(value ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, address, data);
  spend(1);
  return ok ? std::optional(std::bit_cast<std::uint32_t>(data)) : std::nullopt;
}

void Cpu::through_dcache(std::uint32_t address, std::uint32_t bytes, bool store) {
  const std::uint32_t line_bytes = config_.dcache.line;
  const std::int64_t began = hart_.cycle;
  const DataCache::Needs needs = dcache_.value().access(address, bytes, store);
  if (needs.write_through) post({.base = address, .size = bytes});
  if (needs.write_back) {
    post(memory_.part_of_line(*needs.write_back, line_bytes));
    ++counts_.write_backs;
  }
  if (needs.fill) {
    synchronise();
    stall_until(bus_.fill(memory_.part_of_line(address, line_bytes), Cycles{hart_.cycle}));
  }
  interpreter_.charge(hart_.pc, {.dcache = {1, needs.missed ? 1 : 0, hart_.cycle - began}});
}

void Cpu::manage_dcache(const Site& site) {
  Opcode opcode = site.instruction.opcode;
  if (opcode == cbo_inval && csrs_.invalidation_flushes()) opcode = cbo_flush;
  const std::uint32_t address = hart_.x[site.instruction.rs1];
  if (pmp_traps(Pmp::Right::read, address, Cause::store_fault)) return;
  if (!memory_.holds(address, 1)) return trap(Cause::store_fault, address);
  if (!dcache_) return retire(site);
  const std::int64_t began = hart_.cycle;
  const std::uint32_t line = dcache_->tags().line_of(address);
  const bool was_dirty = opcode != cbo_inval && dcache_->clean(line);
  if (opcode != cbo_clean) dcache_->invalidate(line);
  if (was_dirty) {
    post(memory_.part_of_line(address, config_.dcache.line));
    ++counts_.write_backs;
  }
  interpreter_.charge(site.pc, {.dcache = {.stall_cycles = hart_.cycle - began}});
  retire(site);
}

void Cpu::post(const Window& part) {
  synchronise();
  stall_until(bus_.drain(Cycles{hart_.cycle}));
  bus_.post(part, Cycles{hart_.cycle});
}

void Cpu::fill_icache(const Site& site) {
  CacheTags& icache = icache_.value();
  for (std::uint32_t i = 0; i < site.lines; ++i) {
    const std::uint32_t address = site.pc + (2 * i);
    CacheTags::Line* line = icache.find(address);
    if (line == nullptr) {
      line = &icache.fill(address);
      synchronise();
      const Cycles end =
          bus_.fill(memory_.part_of_line(address, icache.line_bytes()), Cycles{hart_.cycle});
      interpreter_.charge(site.pc, {.icache = {.misses = 1, .stall_cycles = stall_until(end)}});
    }
    icache.use(*line);
  }
}

std::int64_t Cpu::stall_until(Cycles cycle) {
  const std::int64_t cycles = cycle.count() - hart_.cycle;
  counts_.bus_wait_cycles += cycles;
  spend(cycles);
  return cycles;
}

}  // namespace pqvp
