#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "models/cpu/debug.hpp"
#include "models/cpu/interpreter.hpp"
#include "models/cpu/pmp.hpp"
#include "models/interconnect/address_map.hpp"
#include "models/interconnect/initiator_link.hpp"

namespace pqvp {

/// The way by which the CPU's data moves, by DMI or else `b_transport`. It ignores their latency
/// and disturbs no other master. It also keeps each word's marks.
class MemoryPort final : public CodeSource, private InitiatorLink::Client {
 public:
  MemoryPort(const char* name, InitiatorSocket& socket, Hart& hart);

  void add_memory(std::uint64_t base, std::uint64_t size);
  /// Whether one memory has all of these bytes.
  [[nodiscard]] bool holds(std::uint32_t address, std::size_t bytes) const {
    return find(address, bytes) != nullptr;
  }

  /// What a memory has of the line around `address`. It must have some.
  [[nodiscard]] Window part_of_line(std::uint32_t address, std::uint32_t line_bytes) const;

  /// Puts `fast` on the DMI region of this word, as far as `allowed`. False if it knows of none.
  bool aim_at(FastMemory& fast, std::uint32_t address, const Stretch& allowed);
  /// Sets the marks `open_to_loads` and `open_to_stores` of a line's words.
  void open(std::uint32_t line, std::uint32_t bytes, std::uint8_t marks);
  /// By debug transport, for those of a line's bytes that lie in a memory.
  void copy_line(tlm::tlm_command command, std::uint32_t line, std::span<std::uint8_t> data);

  /// To bytes that it holds. False for an error response.
  bool access(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data);
  /// To any address. Gives the number of bytes that it reached.
  std::size_t debug(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data);

  std::optional<std::uint16_t> fetch(std::uint32_t address) override;
  void forget_fetches() override;
  [[nodiscard]] bool has_fetched(std::uint32_t address, std::size_t bytes) const;

  /// Keeps these accesses, and no others, off the fast path.
  void watch(std::vector<Watchpoint> ranges);

 private:
  struct Free {
    void operator()(std::uint8_t* bytes) const { std::free(bytes); }
  };
  struct Ram {
    std::uint64_t base = 0;
    std::uint64_t end = 0;
    std::unique_ptr<std::uint8_t, Free> marks;

    [[nodiscard]] std::uint8_t* mark_of(std::uint64_t address) const {
      return marks.get() + ((address / 4) - (base / 4));
    }
    /// For those of the bytes that it has.
    [[nodiscard]] std::span<std::uint8_t> marks_of(std::uint64_t address,
                                                   std::uint64_t bytes) const;
  };
  /// Part of one memory, with DMI for reads and writes.
  struct Region {
    const Ram* ram = nullptr;
    std::uint64_t base = 0;
    std::uint64_t end = 0;
    std::uint8_t* bytes = nullptr;
  };

  [[nodiscard]] const Ram* find(std::uint32_t address, std::size_t bytes) const;
  [[nodiscard]] const Region* region_of(std::uint32_t address, std::size_t bytes) const;
  /// Through `region`, or by `b_transport` if that is null.
  bool transport(const Region* region, tlm::tlm_command command, std::uint32_t address,
                 std::span<std::uint8_t> data);
  void ask_for_dmi(std::uint32_t address);

  void on_response(Payload& /*payload*/, const sc_core::sc_time& /*at*/) override {}
  void on_invalidate(std::uint64_t first, std::uint64_t last) override;

  InitiatorLink link_;
  Hart& hart_;
  Payload payload_;
  std::deque<Ram> rams_;
  std::vector<Region> regions_;
  std::vector<std::uint8_t*> fetched_;
  std::vector<Watchpoint> watched_;
};

}  // namespace pqvp
