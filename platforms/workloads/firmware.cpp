#include "platforms/workloads/firmware.hpp"

#include <fmt/format.h>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {

void Firmware::declare(Parameters& p) {
  p.text("path", "elf", elf_, "The program: a static RV32 ELF file for the ilp32 ABI.");
  p.text("path", "stdin", input_,
         "File whose bytes the UART, and semihosting's console, receive; by default "
         "the standard input of `pqvp run`, and nothing under other commands.");
  p.text("path", "folder", options().folder,
         "The one folder whose files semihosting may read and write; by default none.");
  p.boolean("check_stack", options().check_stack,
            "Whether a stack that grows into other data ends the run.");
  options().declare(p);
}

void Firmware::check() {
  if (elf_.empty()) throw InputError("elf", "is missing; name the program with --elf FILE");
  image_.emplace(elf_);
  if (!input_.empty()) options().input = read_input("stdin", input_, "give a smaller file");
}

void Firmware::build(Platform& platform, Stopwatch& stopwatch) {
  platform_ = &platform;
  start(platform, image_.value(), elf_, stopwatch);
}

std::int64_t Firmware::jobs() const {
  std::int64_t jobs = 0;
  if (platform_ == nullptr) return jobs;
  for (const auto& placed : platform_->accelerators()) jobs += placed->module->totals().jobs;
  return jobs;
}

void Firmware::warn(std::vector<std::string>& warnings) const {
  FirmwareWorkload::warn(warnings);
  for (const auto& placed : platform_->accelerators()) {
    given_rings_.warn(warnings, *placed, {}, "the program");
  }
}

void Firmware::report(Statistics& out, double simulated_seconds) const {
  const Console unused;
  const Console& console = run() != nullptr ? run()->console() : unused;
  const double rate = simulated_seconds > 0 ? static_cast<double>(jobs()) / simulated_seconds : 0;
  out.push_back({"jobs", jobs(), "jobs", "Done by all accelerators together."});
  out.push_back({"jobs_per_second", rate, "1/s", "The same for each second of the whole run."});
  out.push_back({"operand_bytes", run() != nullptr ? run()->operand_bytes() : 0, "bytes",
                 "The lengths of all buffers of the jobs that it started."});
  out.push_back({"output_bytes", console.bytes(), "bytes", "What the firmware printed."});
  out.push_back({"digest", fmt::format("{:016x}", console.digest()), "",
                 "Hash of what it printed; equal output gives equal digests."});
}

}  // namespace pqvp
