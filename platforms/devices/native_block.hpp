#pragma once

#include <span>

#include "platforms/devices/native_driver.hpp"
#include "platforms/firmware/drivers/pqvp_block.h"

namespace pqvp {

/// What a user's driver is given when it runs on the host.
class NativeBlock : public pqvp_block {
 public:
  /// `memory` lies on the bus at `begins`, and starts with the scratch.
  NativeBlock(NativeDriver& native, bool interrupts, std::span<std::uint8_t> memory,
              std::uint32_t begins);

  /// Through its registers, so far.
  std::int64_t bytes_written = 0, bytes_read = 0;

  template <typename Element>
  [[nodiscard]] Element* at(std::uint32_t bus_address) const {
    return reinterpret_cast<Element*>(&memory_[bus_address - begins_]);
  }

 private:
  static NativeBlock& of(pqvp_block* block) { return *static_cast<NativeBlock*>(block); }

  NativeDriver& native_;
  bool interrupts_;
  std::span<std::uint8_t> memory_;
  std::uint32_t begins_;
};

}  // namespace pqvp
