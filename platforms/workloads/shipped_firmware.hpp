#pragma once

#include <span>
#include <string>

#include "models/cpu/elf/elf_image.hpp"
#include "platforms/devices/platform.hpp"
#include "platforms/firmware/programs/blocks.h"

namespace pqvp {

/// One of the programs that are built with pqvp-sim, such as "kem.elf". Throws an InputError.
ElfImage shipped_firmware(const std::string& file);

/// Links that program anew if any of these blocks has a driver. Some may be null, or the same.
void add_drivers(ElfImage& image, const std::string& file,
                 std::span<const PlacedBlock* const> blocks);
/// What such a program needs to know of a block, which may be null.
pqvp_block_place place_in(const ElfImage& image, const PlacedBlock* block, bool interrupts);

/// Throws an InputError if the platform has no memory where the program has its stack.
void require_stack(const ElfImage& image, const std::string& file, const Platform& platform);

}  // namespace pqvp
