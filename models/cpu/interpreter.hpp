#pragma once

#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "models/cpu/cpu_config.hpp"
#include "models/cpu/native_code.hpp"

namespace pqvp {

/// Where instructions come from.
class CodeSource {
 public:
  /// Nothing for an access fault. A store to what has been fetched must lead to a `flush`.
  virtual std::optional<std::uint16_t> fetch(std::uint32_t address) = 0;
  /// Nothing that was fetched is held any more.
  virtual void forget_fetches() = 0;

 protected:
  ~CodeSource() = default;
};

/// Where loads and stores go, and what the CPU may do at present.
class DataPath {
 public:
  /// For an aligned access that has missed the fast path. False if it cannot be put on it.
  virtual bool open(std::uint32_t address, bool store) = 0;
  /// A change of the answer must lead to a `recheck`.
  [[nodiscard]] virtual bool may_execute(std::uint32_t address, std::uint32_t bytes) const = 0;

 protected:
  ~DataPath() = default;
};

struct CacheCounts {
  std::int64_t accesses = 0;  ///< to lines, so two for what lies across a boundary
  std::int64_t misses = 0;
  std::int64_t stall_cycles = 0;

  /// An interrupt can come between a line's fill and the fetch that it was for.
  [[nodiscard]] std::int64_t hits() const { return std::max<std::int64_t>(accesses - misses, 0); }
  CacheCounts& operator+=(const CacheCounts& other) {
    *this = {accesses + other.accesses, misses + other.misses, stall_cycles + other.stall_cycles};
    return *this;
  }
};

struct Spent {
  std::int64_t cycles = 0;
  std::int64_t instructions = 0;
  CacheCounts icache;
  CacheCounts dcache;

  Spent& operator+=(const Spent& other) {
    cycles += other.cycles;
    instructions += other.instructions;
    icache += other.icache;
    dcache += other.dcache;
    return *this;
  }
};
/// By the address of each instruction.
using Profile = std::unordered_map<std::uint32_t, Spent>;

/// Runs the instructions that touch only registers and fast memory, a predecoded block at a time.
/// An instruction costs the same whichever block it is in.
class Interpreter {
 public:
  /// An instruction in its place.
  struct Site {
    enum class Obstacle : std::uint8_t { none, breakpoint, fetch_fault, icache_miss };

    Instruction instruction;
    std::uint32_t pc = 0;
    std::uint32_t cycles = 0;  ///< unless it jumps, traps or goes over the bus
    Obstacle obstacle = Obstacle::none;
    std::uint8_t lines = 0;  ///< of the instruction cache, in which it lies
  };

  /// `icache` is null unless the CPU has caches. It marks the lines that it uses, and fills none.
  Interpreter(const CpuConfig& config, Hart& hart, CodeSource& code, DataPath& data,
              CacheTags* icache);

  /// Runs until `deadline`, at or after which no instruction begins, or to the end of the block
  /// that passes `pause`. It stops before an instruction that it cannot do, and returns that.
  std::optional<Site> run(std::int64_t pause, std::int64_t deadline);
  /// The same for one instruction.
  std::optional<Site> step();

  /// Drops all predecoded code.
  void flush();
  /// Keeps it, but asks again whether each block may be executed.
  void recheck();
  void set_breakpoints(std::vector<std::uint32_t> addresses);

  /// For what the caller has done in its place.
  void charge(std::uint32_t pc, const Spent& spent) { charged_[pc] += spent; }
  [[nodiscard]] Profile profile() const;
  /// The addresses from `first` to before `end` at which an instruction has ever been completed.
  [[nodiscard]] std::vector<std::uint32_t> executed(std::uint32_t first, std::uint64_t end) const;

 private:
  struct Entry : Site {
    std::uint32_t cycles_before = 0;
    std::uint16_t operation = 0;  ///< its index in the block's
    std::uint8_t lines_used = 0;  ///< of the block's, up to and with this instruction
    std::int64_t stops = 0;       ///< runs of its block that ended before it
  };
  struct Block {
    std::uint32_t key = 0;
    std::uint32_t next_pc = 0;
    std::uint32_t cycles = 0;
    std::uint32_t instructions = 0;
    std::uint32_t cycles_if_jumped = 0;  ///< more
    bool checked = false;
    std::int64_t runs = 0;
    std::int64_t jumps = 0;
    std::uint64_t cached_until = UINT64_MAX;  ///< the cache's departures when `lines` was made
    std::vector<CacheTags::Line*> lines;
    std::vector<Operation> operations;
    std::vector<Entry> entries;
  };

  /// A block's key is its address, plus this if it holds just one instruction.
  static constexpr std::uint32_t single = 1;
  static constexpr std::size_t recent_slots = 1U << 14U;

  Block*& recent(std::uint32_t key) { return recent_[key % recent_slots]; }
  /// Null unless all of it may be executed.
  Block* block_at(std::uint32_t key);
  Block* find_or_translate(std::uint32_t key);
  void translate(Block& block);
  Site site_at(std::uint32_t pc);
  std::optional<Instruction> fetch(std::uint32_t pc);
  /// Whether it may subtract, and the next few instructions move its result to the stack pointer.
  bool feeds_sp(const Site& site);
  void append(Block& block, const Site& site);
  /// Whether the instruction cache, if there is one, holds all of it.
  bool is_cached(Block& block);
  bool find_lines(Block& block);
  const Site* execute(Block& block);
  /// Goes on from a load or a store that has missed the fast path, for as long as it can.
  int resume(const Block& block, int end);
  void add_to(Profile& profile, const Block& block) const;

  CpuConfig config_;
  Isa isa_;
  Hart& hart_;
  NativeCode native_{hart_};
  CodeSource& code_;
  DataPath& data_;
  CacheTags* icache_;
  std::unordered_map<std::uint32_t, Block> blocks_;
  std::vector<Block*> recent_;
  std::vector<Block*> checked_;  ///< those that may be executed; only they are in `recent_`
  std::size_t held_instructions_ = 0;
  std::vector<std::uint32_t> breakpoints_;
  std::set<std::uint32_t> visited_;  ///< where any block has begun, divided by `block_bytes`
  Profile charged_;                  ///< and what flushed blocks had counted
};

}  // namespace pqvp
