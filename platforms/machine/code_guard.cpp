#include "platforms/machine/code_guard.hpp"

#include <algorithm>
#include <bit>

namespace pqvp {
namespace {

/// The lowest address of an instruction that may have a byte at `address`.
std::uint32_t earliest_pc(std::uint32_t address) { return std::max(address & ~1U, 2U) - 2; }

std::uint64_t end_of(const Watchpoint& range) { return std::uint64_t{range.address} + range.bytes; }

}  // namespace

std::optional<std::uint32_t> CodeGuard::overwritten_by(const Watchpoint& output,
                                                       const std::string& writer) {
  if (output.bytes == 0) return std::nullopt;
  std::vector<std::uint32_t> code = cpu_.executed(earliest_pc(output.address), end_of(output));
  std::vector<std::uint32_t> doubtful;
  for (const std::uint32_t pc : intact_code_in(output)) {
    const Symbol* const symbol = image_.function_at(pc);
    // The halfword before the output may be the second half of an instruction.
    if (symbol == nullptr || !symbol->is_function) {
      doubtful.push_back(pc);
    } else if (pc + 2 > output.address) {
      code.push_back(pc);
    }
  }
  const auto is_spared = [&](std::uint32_t pc) { return !reaches(pc, output) || replaceable(pc); };
  std::erase_if(code, is_spared);
  if (!code.empty()) return std::ranges::min(code);

  std::erase_if(doubtful, is_spared);
  const std::size_t guarded = writers_.size();
  for (const std::uint32_t pc : doubtful) writers_.emplace(pc, writer);
  if (writers_.size() != guarded) update_guards();
  outputs_.emplace(output.address, output.bytes);
  return std::nullopt;
}

/// Where memory holds what the ELF has for an instruction. Zero is none, but reserved space.
std::vector<std::uint32_t> CodeGuard::intact_code_in(const Watchpoint& output) const {
  std::vector<std::uint32_t> found;
  for (const auto& [address, bytes] : image_.code()) {
    const std::uint64_t end = std::min(end_of(output), std::uint64_t{address} + bytes.size() - 1);
    for (std::uint64_t at = std::max(earliest_pc(output.address), address); at < end; at += 2) {
      const auto pc = static_cast<std::uint32_t>(at);
      const int linked = bytes[pc - address] | bytes[pc - address + 1] << 8U;
      if (linked != 0 && linked == halfword_at(pc)) found.push_back(pc);
    }
  }
  return found;
}

bool CodeGuard::reaches(std::uint32_t pc, const Watchpoint& output) const {
  const bool compressed = (halfword_at(pc) & 3U) != 3;
  return pc + (compressed ? 2 : 4) > output.address;
}

/// Whether an earlier job has put it there, and the CPU is not running what that job loaded.
bool CodeGuard::replaceable(std::uint32_t pc) const {
  return std::ranges::any_of(outputs_, [&](const auto& output) {
    const auto& [address, bytes] = output;
    return pc - address < bytes && cpu_.pc() - address >= bytes;
  });
}

std::uint16_t CodeGuard::halfword_at(std::uint32_t address) const {
  std::array<std::uint8_t, 2> bytes{};
  cpu_.read(address, bytes);
  return std::bit_cast<std::uint16_t>(bytes);
}

std::string CodeGuard::release(std::uint32_t pc) {
  std::string writer = writers_.at(pc);
  std::erase_if(writers_, [&](const auto& guarded) { return guarded.second == writer; });
  update_guards();
  return writer;
}

void CodeGuard::reset() {
  writers_.clear();
  update_guards();
}

void CodeGuard::update_guards() {
  std::vector<std::uint32_t> addresses;
  addresses.reserve(writers_.size());
  for (const auto& [pc, writer] : writers_) addresses.push_back(pc);
  cpu_.guard(std::move(addresses));
}

}  // namespace pqvp
