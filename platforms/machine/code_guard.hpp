#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "models/cpu/cpu.hpp"
#include "models/cpu/elf/elf_image.hpp"

namespace pqvp {

/// Tells whether a job's output falls on code.
///
/// Segments and sections may mix code with data, so bytes count as code only if they have run, lie
/// in a function, or come from the ELF and run later. What a job has loaded, another may replace.
class CodeGuard {
 public:
  CodeGuard(Cpu& cpu, const ElfImage& image) : cpu_(cpu), image_(image) {}

  /// As a job starts: the first instruction that its output destroys. Where only running the bytes
  /// can tell, it has the CPU guard them, and keeps `writer` for `release`.
  std::optional<std::uint32_t> overwritten_by(const Watchpoint& output, const std::string& writer);
  /// For a guarded address that the CPU has reached: gives its writer, and guards none of that
  /// writer's addresses any more.
  std::string release(std::uint32_t pc);
  /// The program has been loaded again. What jobs have loaded may still be replaced.
  void reset();

 private:
  [[nodiscard]] std::vector<std::uint32_t> intact_code_in(const Watchpoint& output) const;
  [[nodiscard]] bool reaches(std::uint32_t pc, const Watchpoint& output) const;
  [[nodiscard]] bool replaceable(std::uint32_t pc) const;
  [[nodiscard]] std::uint16_t halfword_at(std::uint32_t address) const;
  void update_guards();

  Cpu& cpu_;
  const ElfImage& image_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> outputs_;  ///< address and bytes of each so far
  std::map<std::uint32_t, std::string> writers_;               ///< by guarded address
};

}  // namespace pqvp
