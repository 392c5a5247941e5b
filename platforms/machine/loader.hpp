#pragma once

#include <string>
#include <vector>

#include "models/cpu/debug.hpp"
#include "models/cpu/elf/elf_image.hpp"
#include "models/interconnect/address_map.hpp"

namespace pqvp {

/// Throws the InputError for a memory that should reach up to `end`, and leave room for background
/// traffic above that. `why` follows "but".
[[noreturn]] void refuse_size(const Window& memory, const std::vector<Window>& scratch,
                              std::uint64_t end, const std::string& why, const char* or_else = "");

/// Puts a program into a platform's memories, as a flash programmer would: at its load addresses.
class Loader {
 public:
  /// Throws an InputError, unless the program fits in the memories and stays out of
  /// the background traffic's scratch. It keeps a view of `image`.
  Loader(const ElfImage& image, const std::string& file, const std::vector<Window>& memories,
         const std::vector<Window>& scratch);

  void load(GuestMemory& memory) const;
  /// The same after the program has reset the chip, which spares its uninitialised sections.
  void reload(GuestMemory& memory) const;

 private:
  struct Part {
    std::uint32_t address = 0;
    std::span<const std::uint8_t> bytes;
  };

  std::vector<Part> parts_;
  std::vector<Window> zeros_;
  std::vector<Window> kept_;
};

}  // namespace pqvp
