#pragma once

#include <span>
#include <string>

#include "models/cpu/elf/elf_image.hpp"
#include "platforms/devices/platform.hpp"
#include "platforms/firmware/programs/blocks.h"

namespace pqvp {

/// The memories in which a shipped program lies, by their names.
struct Placement {
  std::string code;
  std::string data;
  std::string buffers;

  void declare(Parameters& p);
};

/// One of the programs that are built with pqvp-sim, and the memory that it takes. Mistakes throw
/// an InputError.
///
/// From the bottom of each memory come code, data, buffers and the stack, as far as they lie there.
class ShippedFirmware {
 public:
  struct Program {
    std::string workload;
    std::string name;    ///< such as "kem"
    std::string family;  ///< the symbol whose code it is to hold, if it has a choice

    /// As the build has linked it for that ISA.
    [[nodiscard]] std::filesystem::path file(const std::string& isa = "rv32imc") const;
    /// Throws if that is missing.
    void require() const;
  };

  /// Links it anew if it must lie elsewhere, or if any of `blocks` has a driver. Some of those may
  /// be null, or the same.
  ShippedFirmware(const Program& program, const Placement& placement, Platform& platform,
                  std::span<const PlacedBlock* const> blocks);

  /// Of extensions that the CPU has in vain.
  void warn(std::vector<std::string>& warnings) const;
  [[nodiscard]] const ElfImage& image() const { return image_; }
  /// What the program needs to know of a block, which may be null.
  [[nodiscard]] pqvp_block_place place_of(const PlacedBlock* block, bool interrupts) const;

  /// Gives the buffer's address, which means nothing unless `require_room` then passes.
  std::uint32_t take_buffer(std::uint64_t bytes, std::uint64_t alignment) {
    return take(buffers_, bytes, alignment);
  }
  /// The same for a work area, which lies with the data.
  std::uint32_t take_data(std::uint64_t bytes, std::uint64_t alignment) {
    return take(data_, bytes, alignment);
  }
  /// What was taken last is a buffer, and needs at least so many bytes.
  void grow_last_buffer(std::uint64_t bytes);
  /// For a program that moves its stack: gives the top of one of at least so many bytes. It comes
  /// after all buffers.
  std::uint32_t take_stack(std::uint64_t bytes);
  /// Refuses a memory that is too small, with the size that it needs.
  void require_room() const;

  [[nodiscard]] std::int64_t bytes_taken() const { return taken_; }
  /// What is wrong, if the stack has grown into other data.
  [[nodiscard]] std::optional<std::string> overflow(std::uint64_t stack_bytes) const;

 private:
  struct Part {
    const char* what;
    Window memory;  ///< what other masters leave of it
    std::uint64_t bytes = 0;
    std::uint64_t end = 0;
  };

  std::uint32_t take(Part& part, std::uint64_t bytes, std::uint64_t alignment);
  /// The first address of a memory above its code, data and buffers.
  [[nodiscard]] std::uint64_t end_in(const Window& memory) const;

  const Platform& platform_;
  std::string name_;
  std::string isa_;  ///< of its build
  Part code_;
  Part data_;
  Part buffers_;
  ElfImage image_;
  std::int64_t taken_ = 0;
  std::uint64_t last_taken_ = 0;
  std::uint64_t stack_bytes_ = 0;  ///< that it needs, if it moves its stack
  std::uint64_t stack_top_ = 0;
};

}  // namespace pqvp
