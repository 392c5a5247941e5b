#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "models/cpu/cpu_config.hpp"
#include "models/cpu/memory_port.hpp"
#include "models/interconnect/transfer.hpp"

namespace pqvp {

/// An access that would have met the wrong data, since a DMA does not see the data cache.
struct Incoherence {
  enum class Kind : std::uint8_t { dma_reads_dirty, dma_writes_dirty, loads_stale, stores_stale };

  Kind kind;
  std::string master;  ///< whose DMA it is
  std::uint32_t address = 0;
};

/// The data cache's state, without its time: which accesses hit, and what a DMA does to its lines.
///
/// A hit on the newest line of a set changes nothing, unless it makes that line dirty. So it opens
/// those lines to the interpreter's fast path, which needs to know no more of the cache.
class DataCache final : public sc_core::sc_module {
 public:
  /// What an access needs of the bus.
  struct Needs {
    bool missed = false;
    bool fill = false;
    bool write_through = false;
    std::optional<std::uint32_t> write_back;  ///< a line
  };
  using Listener = std::function<void(const Incoherence&)>;

  DataCache(const sc_core::sc_module_name& name, const CpuConfig& config, MemoryPort& memory,
            Listener listener);

  [[nodiscard]] const CacheTags& tags() const { return tags_; }

  /// Comes before the data moves. The bytes lie in one word.
  Needs access(std::uint32_t address, std::uint32_t bytes, bool store);
  /// The same, but only for a hit that needs nothing. The line is then open.
  bool open(std::uint32_t address, bool store);

  /// Whether its line was dirty, and so needs writing back.
  bool clean(std::uint32_t address);
  /// Unless DMA is coherent, what a dirty line held is lost.
  void invalidate(std::uint32_t address);
  /// As a coherent DMA's write does.
  void drop(std::uint32_t address, std::uint64_t bytes);
  void clear();

  /// As for a Snooper.
  void snoop(const std::string& master, const Transfer& transfer, const sc_core::sc_time& at);

 private:
  SC_HAS_PROCESS(DataCache);
  using Line = CacheTags::Line;
  using Bytes = std::array<std::uint8_t, CacheTags::longest_line>;

  /// The bytes of a clean line that a DMA has since written.
  struct Stale {
    std::bitset<CacheTags::longest_line> bytes;
    std::string master;
  };
  struct Snoop {
    const std::string* master;
    Transfer transfer;
  };

  void use(Line& line, bool store);
  void mark(const Line& line, std::uint8_t marks);
  void drop(Line& line);
  void check_staleness(std::uint32_t address, std::uint32_t bytes, bool store);
  void apply_what_is_due();
  /// For the bytes of one line, from offset `first` to before `end`.
  void apply(const Snoop& snoop, Line& line, std::uint32_t first, std::uint32_t end);
  [[nodiscard]] Bytes contents(const Line& line) const;

  CacheTags tags_;
  bool writes_back_;
  bool coherent_;
  MemoryPort& memory_;
  Listener listener_;
  std::multimap<sc_core::sc_time, Snoop> snoops_;
  sc_core::sc_event due_;
  // By line, and only unless DMA is coherent.
  std::unordered_map<std::uint32_t, Bytes> behind_;  ///< what memory would hold of a dirty one
  std::unordered_map<std::uint32_t, Stale> stale_;
};

}  // namespace pqvp
