// The A extension. An atomic first takes the time of its load and its store, and then moves its
// data in one instant, so that no other master can come between the two.

#include <algorithm>
#include <bit>

#include "models/cpu/cpu.hpp"

namespace pqvp {
namespace {

using enum Opcode;
using WordBytes = std::array<std::uint8_t, 4>;

/// What it leaves in memory.
std::uint32_t combined(Opcode opcode, std::uint32_t old, std::uint32_t operand) {
  const bool less = static_cast<std::int32_t>(old) < static_cast<std::int32_t>(operand);
  switch (opcode) {
    case amoadd:
      return old + operand;
    case amoxor:
      return old ^ operand;
    case amoand:
      return old & operand;
    case amoor:
      return old | operand;
    case amomin:
      return less ? old : operand;
    case amomax:
      return less ? operand : old;
    case amominu:
      return std::min(old, operand);
    case amomaxu:
      return std::max(old, operand);
    default:
      return operand;
  }
}

}  // namespace

bool Cpu::atomic_traps(std::uint32_t address, bool stores) {
  if (address % 4 != 0) {
    trap(stores ? Cause::misaligned_store : Cause::misaligned_load, address,
         "an atomic needs a multiple of 4");
    return true;
  }
  const Cause fault = stores ? Cause::store_fault : Cause::load_fault;
  if (pmp_traps(stores ? Pmp::Right::write : Pmp::Right::read, address, fault)) return true;
  if (memory_.holds(address, 4)) return false;
  trap(fault, address, "atomics work in memories only");
  return true;
}

void Cpu::atomic(const Site& site) {
  const Instruction& in = site.instruction;
  const std::uint32_t address = hart_.x[in.rs1];
  const bool loads = in.opcode != sc;
  const bool stores = in.opcode != lr;
  CpuAccess access{site.pc, address, 4, stores, hart_.x[in.rs2], true};
  if (hits_watchpoint(access) || (loads && hits_watchpoint({site.pc, address, 4}))) return;
  interpreter_.charge(site.pc, {.icache = {site.lines}});
  if (atomic_traps(address, stores)) return;

  const auto reserved = [&] { return reservation_ && reservation_->address == address; };
  if (!loads && !reserved()) {
    reservation_.reset();
    return retire(site, 1);
  }
  const bool observed = announce(access);
  if (loads) wait_for_word(address, false);
  if (loads && stores) spend(config_.memory_cycles());
  if (stores) wait_for_word(address, true);

  WordBytes data{};
  bool ok = memory_.access(tlm::TLM_READ_COMMAND, address, data);
  const auto old = std::bit_cast<std::uint32_t>(data);
  // The value tells of writes that were under way before the `lr`, and of the host's.
  const bool writes = loads ? stores : reserved() && reservation_->value == old;
  access.value = writes ? combined(in.opcode, old, access.value) : old;
  data = std::bit_cast<WordBytes>(access.value);
  if (ok && writes) ok = memory_.access(tlm::TLM_WRITE_COMMAND, address, data);
  access.write = writes;
  if (observed) environment_->after(access, ok);
  if (!ok) return trap(stores ? Cause::store_fault : Cause::load_fault, address);
  if (writes && memory_.has_fetched(address, 4)) interpreter_.flush();
  if (!stores) reservation_ = {address, old};
  if (!loads) reservation_.reset();
  retire(site, loads ? old : std::uint32_t{!writes});
}

void Cpu::wait_for_word(std::uint32_t address, bool store) {
  if (config_.port == CpuConfig::Port::private_ram) return;
  synchronise();
  if (dcache_) return through_dcache(address, 4, store);
  const Window word{.base = address, .size = 4};
  if (store) post(word);
  stall_until(store ? bus_.drain(Cycles{hart_.cycle}) : bus_.fill(word, Cycles{hart_.cycle}));
}

void Cpu::snoop(const std::string& master, const Transfer& transfer, const sc_core::sc_time& at) {
  if (transfer.write && reservation_ && transfer.address < reservation_->address + 4ULL &&
      reservation_->address < transfer.address + transfer.bytes) {
    reservation_.reset();
  }
  if (dcache_) dcache_->snoop(master, transfer, at);
  if (!watchpoints_.empty()) watch_dma(master, transfer, at);
}

}  // namespace pqvp
