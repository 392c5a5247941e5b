#pragma once

#include <string>

#include "models/cpu/elf/elf_image.hpp"
#include "platforms/devices/platform.hpp"

namespace pqvp {

/// One of the programs that are built with pqvp-sim, such as "kem.elf". Throws an InputError.
ElfImage shipped_firmware(const std::string& file);

/// Throws an InputError if the platform has no memory where the program has its stack.
void require_stack(const ElfImage& image, const std::string& file, const Platform& platform);

}  // namespace pqvp
