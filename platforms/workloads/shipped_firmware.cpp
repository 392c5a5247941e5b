#include "platforms/workloads/shipped_firmware.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"

namespace pqvp {

namespace fs = std::filesystem;

ElfImage shipped_firmware(const std::string& file) {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  const fs::path path = program.parent_path().parent_path() / "share/pqvp/firmware" / file;
  if (fs::is_regular_file(path, error)) return ElfImage(path);
  throw InputError("", fmt::format("{} is missing, as it is when pqvp is built without a RISC-V "
                                   "cross-compiler; install one (on Debian, `sudo apt install "
                                   "gcc-riscv64-unknown-elf`), and build pqvp again",
                                   path.string()));
}

void require_stack(const ElfImage& image, const std::string& file, const Platform& platform) {
  const std::uint32_t bottom = image.address_of("__heap_end").value_or(image.entry());
  const std::uint32_t top = image.address_of("__stack").value_or(bottom + 1) - 1;
  const auto holds_it = [&](const Window& ram) { return ram.holds(bottom) && ram.holds(top); };
  if (std::ranges::any_of(platform.memories(), holds_it)) return;
  throw InputError("", fmt::format("{} has its stack at {:#x} to {:#x}, where there is no memory; "
                                   "give the platform 4 MiB of RAM at 0x80000000",
                                   file, bottom, top));
}

}  // namespace pqvp
