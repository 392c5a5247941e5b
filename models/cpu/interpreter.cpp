#include "models/cpu/interpreter.hpp"

#include <algorithm>
#include <utility>

namespace pqvp {
namespace {

using enum Opcode;

/// No block crosses a multiple of this, so blocks that begin at different places soon fall in step.
constexpr std::uint32_t block_bytes = 512;
/// With fewer cycles to go, a block would seldom fit, and is not worth looking for.
constexpr std::int64_t cycles_worth_a_block = 16;
constexpr std::size_t most_held_instructions = 1U << 20U;

bool is_mark(const Instruction& in) {
  return in.opcode == slti && in.rd == 0 && in.rs1 == 0 && in.immediate < ActivityClock::count;
}

bool ends_block(const Instruction& in) {
  return in.opcode == illegal || in.opcode > fence || in.among(jal, bgeu);
}

bool adjusts_sp(const Instruction& in) {
  return in.rd == Hart::sp && in.reads(Hart::sp) &&
         (in.opcode == addi || in.opcode == andi || in.among(add, sub));
}

}  // namespace

Interpreter::Interpreter(const CpuConfig& config, Hart& hart, CodeSource& code, DataPath& data,
                         CacheTags* icache)
    : config_(config),
      isa_(config.isa()),
      hart_(hart),
      code_(code),
      data_(data),
      icache_(icache),
      recent_(recent_slots) {}

inline Interpreter::Block* Interpreter::block_at(std::uint32_t key) {
  Block* const block = recent(key);
  return block != nullptr && block->key == key ? block : find_or_translate(key);
}

inline bool Interpreter::is_cached(Block& block) {
  return icache_ == nullptr || block.cached_until == icache_->departures() || find_lines(block);
}

bool Interpreter::find_lines(Block& block) {
  std::uint32_t address = block.entries.front().pc;
  for (CacheTags::Line*& line : block.lines) {
    line = icache_->find(address);
    if (line == nullptr) return false;
    address += icache_->line_bytes();
  }
  block.cached_until = icache_->departures();
  return true;
}

int Interpreter::resume(const Block& block, int end) {
  for (int tried = -1; end > tried;) {
    const Entry& entry = block.entries[end];
    const Instruction& in = entry.instruction;
    const std::uint32_t address = hart_.x[in.rs1] + in.immediate;
    if (!in.among(lb, sw) || address % in.bytes_moved() != 0 || !data_.open(address, in.stores())) {
      break;
    }
    const Operation* const operation = &block.operations[entry.operation];
    tried = std::exchange(end, operation->run(hart_, operation));
  }
  return end;
}

inline const Interpreter::Site* Interpreter::execute(Block& block) {
  const Operation* const first = block.operations.data();
  hart_.pc = block.next_pc;
  int end = first->run(hart_, first);
  ++block.runs;
  if (end >= 0) [[unlikely]]
    end = resume(block, end);
  if (end >= 0) [[unlikely]] {
    Entry& entry = block.entries[end];
    if (icache_ != nullptr) icache_->use(std::span(block.lines).first(entry.lines_used));
    ++entry.stops;
    hart_.pc = entry.pc;
    hart_.cycle += entry.cycles_before;
    hart_.retired += end;
    return &entry;
  }
  if (icache_ != nullptr) icache_->use(block.lines);
  const std::int64_t jumped = end == Operation::jumped ? 1 : 0;
  block.jumps += jumped;
  hart_.cycle += block.cycles + (jumped * block.cycles_if_jumped);
  hart_.retired += block.instructions;
  return nullptr;
}

std::optional<Interpreter::Site> Interpreter::run(std::int64_t pause, std::int64_t deadline) {
  pause = std::min(pause, deadline);
  while (hart_.cycle < pause && hart_.cycle + cycles_worth_a_block < deadline) {
    Block* const block = block_at(hart_.pc);
    if (block == nullptr || hart_.cycle + block->cycles >= deadline || !is_cached(*block)) break;
    if (const Site* site = execute(*block)) return *site;
  }
  while (hart_.cycle < pause) {
    if (const auto site = step()) return site;
  }
  return std::nullopt;
}

std::optional<Interpreter::Site> Interpreter::step() {
  Block* const block = block_at(hart_.pc | single);
  if (block == nullptr) return Site{.pc = hart_.pc, .obstacle = Site::Obstacle::fetch_fault};
  if (!is_cached(*block)) [[unlikely]] {
    Site missed = block->entries.front();
    missed.obstacle = Site::Obstacle::icache_miss;
    return missed;
  }
  const Site* site = execute(*block);
  return site != nullptr ? std::optional(*site) : std::nullopt;
}

Interpreter::Block* Interpreter::find_or_translate(std::uint32_t key) {
  if (held_instructions_ > most_held_instructions) flush();
  const auto [found, is_new] = blocks_.try_emplace(key, Block{.key = key});
  Block& block = found->second;
  if (is_new) translate(block);
  if (!block.checked) {
    const std::uint32_t start = key & ~single;
    if (!data_.may_execute(start, block.next_pc - start)) return nullptr;
    block.checked = true;
    checked_.push_back(&block);
  }
  return recent(key) = &block;
}

std::optional<Instruction> Interpreter::fetch(std::uint32_t pc) {
  const auto low = code_.fetch(pc);
  if (!low) return std::nullopt;
  const auto high = (*low & 3U) == 3 ? code_.fetch(pc + 2) : std::uint16_t{0};
  if (!high) return std::nullopt;
  const Instruction in = decode(*low | std::uint32_t{*high} << 16U);
  return isa_.with(in) == isa_ ? in : Instruction{.bits = in.bits};
}

Interpreter::Site Interpreter::site_at(std::uint32_t pc) {
  if (std::ranges::binary_search(breakpoints_, pc)) {
    return {.pc = pc, .obstacle = Site::Obstacle::breakpoint};
  }
  const auto fetched = fetch(pc);
  if (!fetched) return {.pc = pc, .obstacle = Site::Obstacle::fetch_fault};
  const Instruction& in = *fetched;
  std::uint32_t cycles = is_mark(in) ? 0 : 1;
  if (in.among(mul, mulhu)) cycles = in.opcode == mul ? config_.multiply : config_.multiply_high;
  if (in.among(rol, ror) || in.opcode == rori) cycles = config_.rotate;
  if (in.among(div, remu)) cycles = config_.divide;
  if (in.among(lb, sw) || in.is_atomic()) cycles = config_.memory_cycles();
  // The load pays for its use, so that the cost does not depend on where a block begins.
  if (const auto next = in.loads() || in.opcode == lr ? fetch(pc + in.bytes()) : std::nullopt) {
    if (next->reads(in.rd)) cycles += config_.load_use;
  }
  if (icache_ == nullptr) return {in, pc, cycles};
  const bool straddles = icache_->line_of(pc) != icache_->line_of(pc + in.bytes() - 1);
  return {in, pc, cycles, Site::Obstacle::none, static_cast<std::uint8_t>(straddles ? 2 : 1)};
}

void Interpreter::translate(Block& block) {
  const std::uint32_t start = block.key & ~single;
  block.next_pc = start;
  visited_.insert(start / block_bytes);
  do {
    append(block, site_at(block.next_pc));
  } while (!ends_block(block.entries.back().instruction) && block.key == start &&
           block.next_pc / block_bytes == start / block_bytes);
  block.operations.push_back(end_of_block());
  held_instructions_ += block.instructions;

  // Single steps keep the portable handlers, so that tests run those on every host.
  if (block.key != start) return;
  std::vector<Opcode> opcodes(block.operations.size(), illegal);
  for (const Entry& entry : block.entries) opcodes[entry.operation] = entry.instruction.opcode;
  native_.compile(block.operations, opcodes);
}

bool Interpreter::feeds_sp(const Site& site) {
  constexpr int most_between = 16;
  const Instruction& first = site.instruction;
  const bool may_subtract =
      first.among(add, sub) || (first.opcode == addi && first.immediate >> 31U != 0);
  if (!may_subtract || first.rd == 0 || first.rd == Hart::sp) return false;
  std::uint8_t holder = first.rd;
  std::uint32_t pc = site.pc + first.bytes();
  for (int i = 0; i <= most_between; ++i) {
    const auto in = fetch(pc);
    if (!in || ends_block(*in)) break;
    if (in->rd == Hart::sp) return in->reads(holder) && !adjusts_sp(*in);
    if (in->opcode == andi && in->rs1 == holder) holder = in->rd;
    pc += in->bytes();
  }
  return false;
}

void Interpreter::append(Block& block, const Site& site) {
  const Instruction& in = site.instruction;
  const auto index = static_cast<std::uint8_t>(block.instructions);
  block.cycles_if_jumped = in.among(jal, jalr) ? config_.jump : config_.taken_branch;
  if (hart_.observer != nullptr && in.among(jal, jalr) && !in.spins()) {
    block.operations.push_back(report_jump(in, block.cycles + site.cycles + config_.jump));
  }
  if (feeds_sp(site)) block.operations.push_back(carve_stack(in));
  if (site.lines != 0) {
    const std::uint32_t before = icache_->line_of(site.pc) - icache_->line_of(block.key);
    block.lines.resize((before / icache_->line_bytes()) + site.lines);
  }
  block.entries.push_back({site, block.cycles, static_cast<std::uint16_t>(block.operations.size()),
                           static_cast<std::uint8_t>(block.lines.size())});
  block.operations.push_back(
      in.spins()    ? stop_at(index)
      : is_mark(in) ? mark_activity(static_cast<std::uint8_t>(in.immediate), block.cycles)
                    : operation_for(in, site.pc, index));
  if (!isa_.compressed() && in.among(jal, bgeu) && !in.spins()) {
    block.operations.back().run = aligned_jump(in.opcode);
  }
  block.cycles += site.cycles;
  block.next_pc += in.bytes();
  ++block.instructions;
  if (in.rd != Hart::sp || ends_block(in)) return;
  // `la sp, top` takes two instructions, and the second is no adjustment.
  const auto next = in.among(lui, auipc) ? fetch(block.next_pc) : std::nullopt;
  block.operations.push_back(
      gauge_stack(adjusts_sp(in), next && adjusts_sp(*next) ? next->immediate : 0, index));
}

void Interpreter::recheck() {
  for (Block* block : checked_) {
    block->checked = false;
    recent(block->key) = nullptr;
  }
  checked_.clear();
}

void Interpreter::flush() {
  recheck();
  for (const auto& [key, block] : blocks_) add_to(charged_, block);
  blocks_.clear();
  native_.clear();
  held_instructions_ = 0;
  code_.forget_fetches();
}

void Interpreter::set_breakpoints(std::vector<std::uint32_t> addresses) {
  std::ranges::sort(addresses);
  breakpoints_ = std::move(addresses);
  flush();
}

void Interpreter::add_to(Profile& profile, const Block& block) const {
  std::int64_t runs = block.runs;
  for (const Entry& entry : block.entries) {
    runs -= entry.stops;
    if (runs == 0) return;
    const bool hits = icache_ != nullptr && entry.instruction.among(lb, sw);
    profile[entry.pc] += {runs * entry.cycles, runs, {runs * entry.lines}, {hits ? runs : 0}};
  }
  profile[block.entries.back().pc].cycles += block.jumps * block.cycles_if_jumped;
}

Profile Interpreter::profile() const {
  Profile profile = charged_;
  for (const auto& [key, block] : blocks_) add_to(profile, block);
  return profile;
}

std::vector<std::uint32_t> Interpreter::executed(std::uint32_t first, std::uint64_t end) const {
  std::vector<std::uint32_t> found;
  // A profile is slow to make, and most ranges lie far from any code.
  const auto near = visited_.lower_bound(first / block_bytes);
  if (near == visited_.end() || std::uint64_t{*near} * block_bytes >= end) return found;
  for (const auto& [pc, spent] : profile()) {
    if (first <= pc && pc < end && spent.instructions != 0) found.push_back(pc);
  }
  return found;
}

}  // namespace pqvp
