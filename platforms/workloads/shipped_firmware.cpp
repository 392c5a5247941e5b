#include "platforms/workloads/shipped_firmware.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"
#include "platforms/devices/block_driver.hpp"
#include "platforms/devices/user_code.hpp"

namespace pqvp {

namespace fs = std::filesystem;

ElfImage shipped_firmware(const std::string& file) {
  std::error_code error;
  const fs::path path = data_folder() / "firmware" / file;
  if (fs::is_regular_file(path, error)) return ElfImage(path);
  throw InputError("", fmt::format("{} is missing, as it is when pqvp is built without a RISC-V "
                                   "cross-compiler; install one (on Debian, `sudo apt install "
                                   "gcc-riscv64-unknown-elf`), and build pqvp again",
                                   path.string()));
}

void add_drivers(ElfImage& image, const std::string& file,
                 std::span<const PlacedBlock* const> blocks) {
  std::vector<const BlockDriver*> drivers;
  for (const PlacedBlock* block : blocks) {
    if (block == nullptr || block->driver == nullptr) continue;
    if (std::ranges::count(drivers, block->driver) == 0) drivers.push_back(block->driver);
  }
  if (drivers.empty()) return;
  image = BlockDriver::link((data_folder() / "firmware" / file).replace_extension(".o"), drivers);
}

pqvp_block_place place_in(const ElfImage& image, const PlacedBlock* block, bool interrupts) {
  if (block == nullptr || block->driver == nullptr) return {};
  return {block->driver->address_in(image), static_cast<std::uint32_t>(block->window.base),
          interrupts ? block->irq_number.value_or(0) : 0};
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
