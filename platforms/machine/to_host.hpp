#pragma once

#include <functional>
#include <ostream>

#include "models/cpu/cpu.hpp"
#include "models/cpu/elf/elf_image.hpp"

namespace pqvp {

/// The host's side of HTIF: exit, the console's output, and the system calls write and exit.
///
/// A command has 64 bits, which RV32 stores as two words in either order, or as the low one alone.
/// So a low word waits a while for its high one.
class ToHost final : public sc_core::sc_module {
 public:
  struct Handlers {
    std::function<void(std::uint32_t code)> exit;
    std::function<void(const std::string& what)> refuse;
    /// Follows a command that was served while the CPU was not at a store to `tohost`.
    std::function<void()> served_late;
  };

  /// The image must have the symbol `tohost`.
  ToHost(const sc_core::sc_module_name& name, Cpu& cpu, const ElfImage& image, std::ostream& out,
         const sc_core::sc_time& patience, Handlers handlers);

  [[nodiscard]] Watchpoint range() const { return {address_, 8, false, true}; }
  /// After an access that hits that range.
  void stored(const CpuAccess& access);
  /// Serves a low word that is still waiting.
  void flush() { serve(0); }

 private:
  SC_HAS_PROCESS(ToHost);

  void on_overdue();
  void serve(std::uint32_t high);
  void system_call(std::uint32_t block);
  std::uint64_t load(std::uint32_t address);
  void store(std::uint32_t address, std::uint64_t value);

  Cpu& cpu_;
  std::ostream& out_;
  std::uint32_t address_;
  std::optional<std::uint32_t> from_host_;
  sc_core::sc_time patience_;
  Handlers handlers_;
  std::optional<std::uint32_t> low_;
  bool has_printed_ = false;  ///< by the console device
  sc_core::sc_event overdue_;
};

}  // namespace pqvp
