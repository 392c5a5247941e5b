#include "platforms/devices/native_block.hpp"

#include "models/kernel/failure.hpp"

namespace pqvp {

NativeBlock::NativeBlock(NativeDriver& native, bool interrupts, std::span<std::uint8_t> memory,
                         std::uint32_t begins)
    : pqvp_block{.scratch = memory.data()},
      native_(native),
      interrupts_(interrupts),
      memory_(memory),
      begins_(begins) {
  read = [](pqvp_block* block, std::uint32_t offset) {
    of(block).bytes_read += 4;
    return of(block).native_.read_register(offset);
  };
  write = [](pqvp_block* block, std::uint32_t offset, std::uint32_t value) {
    of(block).bytes_written += 4;
    of(block).native_.write_register(offset, value);
  };
  wait = [](pqvp_block* block, std::uint32_t offset, std::uint32_t mask, std::uint32_t value,
            bool sleeps) {
    NativeDriver& driver = of(block).native_;
    for (;;) {
      const std::uint32_t word = driver.read_register(offset);
      if (pqvp_word_shows(word, mask, value)) return word;
      if (sleeps && of(block).interrupts_ && !driver.irq.read()) driver.wait_for_interrupt();
    }
  };
  address = [](pqvp_block* block, const void* buffer) {
    const auto offset =
        reinterpret_cast<std::uintptr_t>(buffer) - reinterpret_cast<std::uintptr_t>(block->scratch);
    if (offset > of(block).memory_.size()) {
      fail(Failure::device_error,
           "a driver asks for the bus address of one of its own variables, which under polymul lie "
           "in no memory of the platform; use block->scratch");
    }
    return static_cast<std::uint32_t>(of(block).begins_ + offset);
  };
}

}  // namespace pqvp
