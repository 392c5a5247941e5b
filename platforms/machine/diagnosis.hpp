#pragma once

#include <deque>
#include <string>

#include "models/cpu/elf/elf_image.hpp"
#include "platforms/devices/processor.hpp"

namespace pqvp {

/// Such as "1.204 us".
std::string time_text(const sc_core::sc_time& time);

/// Works out whether an idle CPU can go on, and describes where a stuck one stands.
class Diagnosis {
 public:
  Diagnosis(Processor& processor, const ElfImage& image) : processor_(processor), image_(image) {}

  /// Keeps the last few accesses to registers.
  void note(const CpuAccess& access, bool ok);

  /// Whether an interrupt that the CPU has enabled is pending, or may yet come.
  [[nodiscard]] bool interrupt_may_come() const;
  /// Whether the UART's input is yet to interrupt it.
  [[nodiscard]] bool awaits_input() const;

  /// Such as "0x80000124 (main+0x1c)".
  [[nodiscard]] std::string place(std::uint32_t address) const;
  /// Such as "illegal instruction at pc 0x80000124 (main+0x1c), mtval 0x0".
  [[nodiscard]] std::string describe(const Trap& trap) const;
  /// Indented lines, each after a newline: pc, cause, register accesses and the interrupt path.
  [[nodiscard]] std::string report() const;

 private:
  struct Noted {
    sc_core::sc_time time;
    CpuAccess access;
    bool ok = true;
    std::int64_t times = 1;
  };

  [[nodiscard]] bool passes_plic(unsigned id) const;
  [[nodiscard]] std::string disabled_at(std::uint32_t address) const;
  [[nodiscard]] std::string accesses() const;
  [[nodiscard]] std::string interrupt_path() const;
  [[nodiscard]] std::string source_state(const PlacedBlock& block) const;
  [[nodiscard]] std::string plic_state(unsigned id) const;
  [[nodiscard]] const PlacedAccelerator* as_accelerator(const PlacedBlock& block) const;

  Processor& processor_;
  const ElfImage& image_;
  std::deque<Noted> noted_;
};

}  // namespace pqvp
